import pytest

from core.evaluation.motion import evaluate_motion
from core.runtime.progress import Progress
from tests.core.training.datasets import write_motion_data


@pytest.fixture(scope="module")
def clips(qapp, tmp_path_factory):
    return write_motion_data(tmp_path_factory.mktemp("clips"))


def test_both_renderers_rebuild_a_clip_better_than_a_frozen_frame(clips, monkeypatch):
    monkeypatch.setattr("core.evaluation.motion.frames_a_second", lambda _: 0)
    lines = evaluate_motion(clips, Progress(), device="cpu").splitlines()[1:6]
    shares = {line[:36].strip(): float(line.split()[-3]) for line in lines}
    assert shares.pop("frozen first frame") == 1
    assert len(shares) == 4 and max(shares.values()) < 0.8
