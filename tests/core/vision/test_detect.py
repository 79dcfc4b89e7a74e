import cv2
import numpy as np
import pytest

from core.media.picture import blank, from_array, lay_over, resize, to_rgba, write_png
from core.media.picture_reading import read_picture
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.runtime.errors import InputError
from core.tract.curves import distances
from core.tract.detector_points import (
    CONTOUR_INDICES,
    DETECTOR_POINTS,
    NAMED_POINTS,
    POINT_INDEX,
    detector_points_of,
)
from core.tract.pose import Pose
from core.training.detector.synthetic_drawings import random_drawing
from core.training.synthetic.heads import random_head
from core.vision.detect import detect_picture
from core.vision.postprocessing import DOUBTFUL_CONFIDENCE, to_keypoints
from studio.cli import main

CLEAR = ("upper_lip", "lower_lip", "tongue_tip", "uvula", "upper_teeth")


@pytest.fixture(scope="module")
def drawn():
    rig = build_rig(load_style("textbook"), (400, 400))
    return rig.draw(Pose()), rig.shape(Pose()).points


def worst_error(track, points):
    found = track.frames[0]
    return max(np.linalg.norm(found.points[n] - points[n]) for n in CLEAR) / found.mouth_length()


def test_a_small_mouth_facing_right_is_found_in_a_large_page(drawn):
    picture, points = drawn
    page = blank((2000, 1400), (255, 255, 255, 255))
    lay_over(page, picture[:, ::-1].copy(), 1450, 150)
    track = detect_picture(page)
    assert (track.width, track.height, track.facing) == (2000, 1400, "right")
    assert worst_error(track, {n: p * (-1, 1) + (1849, 150) for n, p in points.items()}) < 0.05


def test_the_size_of_a_picture_does_not_move_its_points(drawn):
    picture, points = drawn
    for side in (100, 2400):
        track = detect_picture(resize(picture, (side, side)))
        assert (
            worst_error(track, {n: (p + 0.5) * side / 400 - 0.5 for n, p in points.items()}) < 0.05
        )


def test_white_lines_on_a_transparent_page_are_seen(drawn):
    picture, points = drawn
    lines = cv2.dilate(cv2.Canny(picture, 40, 100), np.ones((2, 2)))
    assert worst_error(detect_picture(np.dstack([lines] * 4)), points) < 0.1


def test_points_are_accurate_on_drawings_left_out_of_training():
    random, errors = np.random.default_rng(10**9), []
    for _ in range(8):
        example = random_drawing(random)
        found = detect_picture(from_array(example.colours[..., ::-1])).frames[0]
        errors += [
            np.linalg.norm(found.points[name] - example.marks[POINT_INDEX[name]])
            / found.mouth_length()
            for name in NAMED_POINTS
            if example.shown[POINT_INDEX[name]] and found.points[name] is not None
        ]
    assert len(errors) > 80 and np.median(errors) < 0.02 and np.mean(np.less(errors, 0.1)) > 0.9


def test_points_that_are_cut_off_or_covered_are_missing_or_doubtful(drawn):
    picture, points = drawn
    covered = picture[: int(points["vocal_folds"][1]) - 45].copy()
    cv2.circle(covered, points["tongue_tip"].astype(int).tolist(), 55, (90, 200, 90, 255), -1)
    found = detect_picture(covered).frames[0]
    assert found.points["vocal_folds"] is None
    assert found.confidence["tongue_tip"] < DOUBTFUL_CONFIDENCE < found.confidence["nose_tip"]


def test_the_map_of_parts_puts_the_tongue_under_the_air(drawn, tmp_path):
    picture, points = drawn
    write_png(picture, source := tmp_path / "head.png")
    words = ["detect", str(source), "-o", str(tmp_path / "head.json"), "--parts"]
    assert main([*words, str(source)]) == 2
    assert main([*words, str(tmp_path / "parts.png")]) == 0
    parts = to_rgba(read_picture(tmp_path / "parts.png"))
    x, y = points["tongue_body"].astype(int)
    assert parts[y + 30, x - 30].tolist() == [255, 0, 0, 255]
    x, y = ((points["tongue_body"] + points["palate_end"]) / 2).astype(int)
    assert parts[y, x, 3] == 0


def test_a_point_that_may_not_be_drawn_is_doubtful_and_a_pressed_tip_keeps_its_corner():
    points = (
        detector_points_of(random_head(np.random.default_rng(3), realistic=True).keypoints()) + 200
    )
    tip, blade, front = CONTOUR_INDICES["tongue"][:3]
    points[tip] = points[blade] + (points[front] - points[blade]) @ [[0, 1], [-1, 0]]
    shown = np.where(np.equal(DETECTOR_POINTS, "chin"), 0.3, 1)
    found = to_keypoints(points, np.full(len(DETECTOR_POINTS), 0.01), shown, (500, 500))
    assert found.confidence["chin"] < DOUBTFUL_CONFIDENCE < found.confidence["tongue_tip"]
    assert distances(points[[tip, blade]], found.contours["tongue"]).max() < 0.5


def text_page():
    page = np.full((300, 400), 255, np.uint8)
    for row in range(12):
        cv2.putText(page, "The tongue tip touches the ridge", (10, 24 * row + 20), 0, 0.7, 0)
    return page


@pytest.mark.parametrize(
    "pixels",
    [
        np.zeros((1, 1), np.uint8),
        np.full((3, 900), 255, np.uint8),
        np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8),
        text_page(),
    ],
    ids=["dot", "strip", "noise", "text"],
)
def test_a_picture_with_no_mouth_is_refused(pixels):
    with pytest.raises(InputError, match=r"No mouth was found in cat\.png"):
        detect_picture(from_array(pixels), "cat.png")
