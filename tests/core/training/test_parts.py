import numpy as np

from core.media.picture import from_array
from core.rigging.segmentation import PARTS, segment
from core.tract.curves import distances
from core.training.parts.examples import GRID, misplace, random_example
from studio.cli import main


def test_training_needs_no_data_and_leaves_only_weights_that_can_cut_a_drawing(tmp_path):
    out = tmp_path / "mine.safetensors"
    assert main(["train", "parts", "-o", str(out), "--steps", "1", "--device", "cpu"]) == 0
    assert list(tmp_path.iterdir()) == [out] and out.stat().st_size < 1.2e6
    example = random_example(np.random.default_rng(0))
    found = segment(from_array(example.picture), example.keypoints.moved(GRID.place), "left", out)
    assert np.abs(found.pixels.sum(axis=2, dtype=int) - 255).max() <= len(PARTS) / 2


def test_training_meets_both_corrected_and_badly_detected_contours():
    random = np.random.default_rng(0)
    truth = random_example(random).keypoints
    errors = [
        distances(misplace(truth, random).contours["tongue"], truth.contours["tongue"]).max()
        for _ in range(100)
    ]
    assert np.quantile(errors, 0.2) < 0.5 and np.quantile(errors, 0.95) > 4
