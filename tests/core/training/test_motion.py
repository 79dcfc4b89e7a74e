import xml.etree.ElementTree as ElementTree

import cv2
import numpy as np
import pytest
import torch

from core.networks.motion.model import MotionTransfer
from core.networks.weights import read_tensors
from core.render.learned.network import WEIGHTS
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import Progress
from core.tract.control_points import TONGUE
from core.training.motion import train
from core.training.motion.losses import LOSS_WEIGHTS, MotionGan
from core.training.motion.pairs import PairDataset, sample_field
from core.training.motion.synthetic_clips import synthetic_clips
from core.training.motion.training_clip import TrainingClip, TrainingClipKind
from core.training.perceptual_loss import PerceptualLoss
from core.training.random_source import RandomSource
from tests.core.training.datasets import write_motion_data

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def clips(qapp, tmp_path_factory):
    return write_motion_data(tmp_path_factory.mktemp("clips"))


def test_every_loss_reaches_the_networks_that_it_should(qapp):
    torch.manual_seed(0)
    random, gan = np.random.default_rng(0), MotionGan(MotionTransfer(), PerceptualLoss())
    pairs = PairDataset([(1, [next(synthetic_clips(1, 3))])], CPU).pairs(2, random)
    losses = gan.losses(pairs, RandomSource.seeded(random, 2, CPU))
    sum(losses.values()).backward()
    assert losses.keys() == LOSS_WEIGHTS.keys()
    idle = [name for name, each in gan.named_parameters() if not each.grad.abs().max() > 0]
    assert idle == []


def test_control_points_stay_on_their_outline_when_a_pair_is_warped(qapp):
    control_points = next(synthetic_clips(1, 2)).control_points
    frames = np.zeros((2, 256, 256, 3), np.uint8)
    for frame, tongue in zip(frames, control_points[:, TONGUE], strict=True):
        cv2.polylines(frame, [np.int32((tongue + 1) * 128)], False, (255,) * 3, 5)
    dataset = PairDataset([(1, [TrainingClip(frames, control_points, TrainingClipKind.SCAN)])], CPU)
    pairs = dataset.pairs(6, np.random.default_rng(2))
    driving = pairs.control_points[:, 1, : TONGUE.stop]
    assert (driving[:, None] - torch.from_numpy(control_points[:, TONGUE])).abs().mean(
        (2, 3)
    ).min() > 0.01
    assert (sample_field(pairs.pictures[:, 1], driving) > 0.3).float().mean() > 0.95


def test_fine_tuning_resumes_after_a_stop_and_plots_its_loss(clips, tmp_path, monkeypatch):
    monkeypatch.setattr(train, "REPLAY_CLIPS", 1)
    monkeypatch.setattr("core.training.loop.LOG_EVERY", 1)
    out, warnings = tmp_path / "mine.safetensors", []

    def stop(task, done):
        if task.startswith("Training") and done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        train.train_motion(clips, out, Progress(stop), steps=4, device="cpu")
    assert not out.exists()
    train.train_motion(clips, out, Progress(warn=warnings.append), steps=4, device="cpu")
    assert "from step 2" in warnings[0]
    assert {path.name for path in tmp_path.iterdir()} == {out.name, f"{out.name}.loss.svg"}
    line = ElementTree.parse(tmp_path / f"{out.name}.loss.svg").find("{*}polyline")
    assert len(line.get("points").split()) == 4
    mine, shipped = read_tensors(out), read_tensors(WEIGHTS)
    assert not torch.equal(mine["generator.touches.weight"], shipped["generator.touches.weight"])
    assert all(torch.equal(mine[name], shipped[name]) for name in mine if "running" in name)


def test_a_folder_with_no_clips_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no clips"):
        train.train_motion(tmp_path, tmp_path / "out")
