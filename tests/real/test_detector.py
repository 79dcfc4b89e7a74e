"""The detector against the labels of drawings and speakers that it was not trained on."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.real.airway import LabelledDrawing
from tests.real.command import tonguetip
from tests.real.files import read_json, read_labels, read_mri_labels

DRAWINGS = [
    "labelled/aalto-sketch.jpg",
    "labelled/anatomy.png",
    "labelled/cambridge-vowels.png",
    "labelled/iowa-rest.png",
    "labelled/kmooc.png",
    "labelled/makharij.png",
    "labelled/mk316body.png",
    "labelled/myo.png",
    "labelled/somahc-l.png",
    "labelled/somahc-o.png",
    "labelled/speechschool.png",
    "labelled/textbook-1.webp",
    "labelled/xraytrace.png",
    "labelled/zuodao.png",
    "wild/aalto-medical.png",
    "wild/greenlabels.png",
    "wild/ladefoged.png",
    "wild/pinyin-ai.png",
]


def distance_to_contour(points, contour):
    """The mean distance from the points to the line through the contour's corners."""
    line = np.linspace(contour[:-1], contour[1:], 20).reshape(-1, 2)
    return KDTree(line).query(points)[0].mean()


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_drawings_points_are_found_near_its_labels(data, tmp_path, name):
    path, out = data / "drawn" / name, tmp_path / "points.json"
    tonguetip("detect", path, "-o", out)
    drawing, (points, contours) = LabelledDrawing.read(path), read_labels(out)
    errors = {
        point: np.linalg.norm(points.get(point, np.inf) - label) / drawing.mouth_length
        for point, label in drawing.points.items()
    }
    assert read_json(out)["facing"] == read_json(path.with_suffix(".json"))["facing"]
    assert np.median(list(errors.values())) < 0.04, errors
    assert max(errors["upper_lip"], errors["lower_lip"], errors["tongue_tip"]) < 0.08, errors
    assert sum(error > 0.1 for error in errors.values()) <= 2, errors
    tongue_error = distance_to_contour(drawing.contours["tongue"], contours["tongue"])
    assert tongue_error / drawing.mouth_length < 0.06


@pytest.mark.parametrize("name", ["F2_033", "M3_033"])
def test_an_mri_clip_is_tracked_near_its_labels(data, tmp_path, name):
    clip, out = data / f"mri/contours/{name}.avi", tmp_path / "points.json"
    tonguetip("detect", clip, "-o", out)
    frames, (points, outlines) = read_json(out)["frames"], read_mri_labels(clip)
    assert len(frames) == len(outlines)
    # The bounds are in pixels, each about 3 mm.
    for point, bound in {"upper_lip": 1.3, "lower_lip": 1.0, "uvula": 2.0}.items():
        found = [frame["points"][point] for frame in frames]
        assert np.linalg.norm(found - points[point], axis=1).mean() < bound, point
    tongues = [frame["contours"]["tongue"] for frame in frames]
    assert np.mean(list(map(distance_to_contour, tongues, outlines))) < 0.8
