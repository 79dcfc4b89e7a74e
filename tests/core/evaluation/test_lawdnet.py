from dataclasses import replace

import numpy as np
import pytest
import torch

from core.evaluation.lawdnet import reconstruction
from core.evaluation.lawdnet.reconstruction import EvaluationVideo
from core.networks.lipsync_weights import load_syncnet
from core.training.lipsync.losses import LossNetworks
from core.training.perceptual_loss import PerceptualLoss
from core.vision.faces.outline import LipShape
from tests.drawn_face import DrawnFaceFinder, use_drawn_face_finder, write_talking_video


@pytest.fixture(scope="module")
def loss_networks():
    torch.manual_seed(0)
    return LossNetworks(PerceptualLoss(), load_syncnet(device="cpu"))


def test_the_metrics_rank_the_true_movement_over_a_frozen_mouth(
    loss_networks, tmp_path, monkeypatch
):
    use_drawn_face_finder(monkeypatch)
    monkeypatch.setattr(reconstruction, "FaceFinder", DrawnFaceFinder)
    video = write_talking_video(tmp_path / "ann_1.mp4")
    test_video = EvaluationVideo(video, loss_networks)

    def true_shape(time):
        gap = np.interp(time, test_video.times, test_video.real.gaps)
        return LipShape(gap, jaw=0.66 * gap)

    real, generated, frozen = map(
        test_video.scores,
        (test_video.real, test_video.reconstruct(None, true_shape), test_video.frozen()),
    )
    assert (real["r"], real["range"], real["SSIM"]) == pytest.approx((1, 1, 1))
    assert generated["r"] > 0.9 and frozen["r"] == frozen["range"] == 0
    assert generated["LSE-C"] > frozen["LSE-C"] and generated["LSE-D"] < frozen["LSE-D"]
    late = test_video.scores(
        replace(test_video.real, mouths=np.roll(test_video.real.mouths, 1, axis=0))
    )
    assert 1 > late["SSIM"] > frozen["SSIM"] and late["PSNR"] > frozen["PSNR"]
    assert 0 < late["perceptual"] < frozen["perceptual"]
