import cv2
import numpy as np
import pytest
import torch

from core.media.picture import from_array, write_png
from core.media.picture_reading import read_picture
from core.networks.detector import Detector
from core.networks.weights import load_weights, read_tensors
from core.runtime.progress import QUIET
from core.tract.detector_points import DETECTOR_POINTS, POINT_INDEX, detector_points_of
from core.training.detector import mri, mri_masks, photometric_augmentation
from core.training.detector.batches import BatchConfig, DetectorBatches
from core.training.detector.dataset import load_dataset
from core.training.detector.example import DetectorExample
from core.training.detector.example_tensors import stack_examples
from core.training.detector.geometric_augmentation import random_crops
from core.training.detector.pseudo_labels import pseudo_labelled_examples
from core.training.detector.synthetic_drawings import GRID
from core.training.random_source import RandomSource
from core.vision.crop import CROP_SIDE, standardise
from core.vision.inference import WEIGHTS
from studio.cli import main
from tests.core.training.datasets import labelled_head, write_detector_data


@pytest.fixture(scope="module")
def head():
    return labelled_head()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_detector_data(tmp_path_factory.mktemp("data"))


def test_marks_stay_on_their_pixels_however_a_crop_is_warped(head):
    marks = GRID.place(detector_points_of(head.keypoints()))
    ramps = np.dstack([np.zeros((256, 256)), *np.indices((256, 256))]).astype(np.uint8)
    examples = stack_examples([DetectorExample(ramps, marks)] * 12)
    pictures, targets = random_crops([examples], RandomSource(torch.Generator().manual_seed(0), 12))
    body = POINT_INDEX["tongue_body"]
    for picture, place in zip(pictures.permute(0, 2, 3, 1), targets.marks[:, body], strict=True):
        source = cv2.getRectSubPix(255 * picture.numpy().copy(), (1, 1), place.tolist())[0, 0]
        assert source[:2] == pytest.approx(marks[body], abs=0.4)


def test_outlines_and_masks_imply_the_head_s_own_keypoints(data, head):
    truth = head.keypoints().moved(lambda points: GRID.place(points) / 3 - 1 / 3)
    outlined = mri.implied_keypoints(mri.read_labels(data / "mri/contours/F1_1.avi"))
    masked = mri.implied_keypoints(mri_masks.read_masks(data / "mri/masks/F1_2.mkv"))
    assert list(outlined) == [0, 2]
    for found in (*outlined.values(), masked[0]):
        assert np.linalg.norm(found.points["tongue_tip"] - truth.contours["tongue"][0]) < 3
        assert np.linalg.norm(found.points["uvula"] - truth.contours["palate"][-1]) < 2
        assert np.linalg.norm(found.points["chin"] - truth.points["chin"]) < 4


def test_held_out_speakers_and_artists_are_not_trained_on(data, tmp_path):
    dataset = load_dataset(data)
    styles = len(list(WEIGHTS.parents[1].glob("styles/*/points.json")))
    assert (len(dataset["scans"]), len(dataset["masked_scans"])) == (2, 3)
    assert len(dataset["drawings"]) == styles + 1


def test_unlabelled_drawings_are_labelled_and_blank_pages_left_out(data, head, tmp_path):
    folder = tmp_path / "drawn/wright-mccloy"
    write_png(read_picture(data / "drawn/labelled/unseen.png")[:, ::-1].copy(), folder / "a.png")
    write_png(from_array(np.zeros((40, 40), np.uint8)), folder / "blank.png")
    (example,) = pseudo_labelled_examples(tmp_path, None, "cpu", QUIET)["pseudo_labelled_drawings"]
    x, y = example.marks[POINT_INDEX["tongue_body"]].astype(int)
    assert example.colours[y + 4, x - 4, 0] < 128 < example.colours[y - 3, x + 3, 0]


def test_a_batch_is_standardised_as_the_pictures_that_the_detector_is_given(data):
    batches = DetectorBatches(load_dataset(data), BatchConfig(24, 1, 0), torch.device("cpu"))
    pictures, targets = batches.draw(np.random.default_rng(0))
    assert pictures.isfinite().all() and targets.marks.shape == (24, len(DETECTOR_POINTS), 2)
    colours = np.random.default_rng(0).integers(0, 90, (CROP_SIDE, CROP_SIDE, 3), np.uint8)
    batch = torch.from_numpy(colours[None, ..., ::-1] / 255)
    assert photometric_augmentation.standardise_batch(batch)[0].numpy() == pytest.approx(
        standardise(colours), abs=1e-3
    )


def test_fine_tuned_weights_differ_and_can_be_loaded(data, tmp_path):
    out = tmp_path / "tuned.safetensors"
    assert main(["train", "detector", str(data), "-o", str(out), "--steps", "1"]) == 0
    assert list(tmp_path.iterdir()) == [out]
    assert not torch.equal(
        read_tensors(out)["scores.weight"], read_tensors(WEIGHTS)["scores.weight"]
    )
    load_weights(Detector(), out)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train detector {folder} -o {folder}/w", "nothing to train on"),
        (
            "train detector {data} -o {folder}/w --steps 1 --resnet {weights}",
            "does not hold a ResNet-18",
        ),
    ],
)
def test_wrong_data_or_weights_are_refused(data, tmp_path, capsys, words, cause):
    points = {"folder": tmp_path, "data": data, "weights": WEIGHTS}
    assert main([word.format(**points) for word in words.split()]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
