import pytest
import torch
from torch import nn

from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import Progress
from core.training.loop import Schedule, train

SCHEDULE = Schedule(60, rate=0.1, warm_up=5, weight_decay=0)


def fit(checkpoint, report=lambda task, done: None, width=2):
    torch.manual_seed(0)
    model = nn.Conv2d(width, 1, 2).to(memory_format=torch.channels_last)

    def losses(random):
        inputs = torch.from_numpy(random.normal(size=(32, width, 2, 2))).float()
        return {"fit": (model(inputs).flatten() - inputs[:, 0].sum((1, 2))).square().mean()}

    train(model, losses, SCHEDULE, checkpoint, Progress(report, lambda _: None))
    return model.weight.detach()


def test_a_cancelled_run_resumes_to_the_same_correct_weights(tmp_path):
    def stop(task, done):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        fit(tmp_path / "stopped", stop)
    reports = []
    resumed = fit(tmp_path / "stopped", lambda task, done: reports.append(done))
    assert reports[0] > 0.3
    assert torch.equal(resumed, fit(tmp_path / "straight"))
    assert resumed.flatten().tolist() == pytest.approx([1] * 4 + [0] * 4, abs=0.1)


def test_another_model_s_checkpoint_is_refused(tmp_path):
    fit(tmp_path / "checkpoint")
    with pytest.raises(InputError, match="not a checkpoint of this model"):
        fit(tmp_path / "checkpoint", width=3)
