import json

import numpy as np
import pytest

from core.runtime.errors import InputError
from core.tract.keypoints import Keypoints, Track
from core.tract.points_file import read_points, write_points


def document(**frame):
    return {"width": 80, "height": 60, "facing": "right", "frames": [frame]}


def test_a_track_comes_back_as_it_was_written(tmp_path):
    frame = Keypoints(
        {"uvula": np.array([1.25, 2.5]), "chin": None},
        {"tongue": np.array([[0.0, 1], [2, 3]]), "pharynx_wall": None},
        {"uvula": 0.75},
        0.04,
    )
    write_points(Track(80, 60, "right", (frame, Keypoints({}, {}))), tmp_path / "p.json")
    track = read_points(tmp_path / "p.json")
    first = track.frames[0]
    assert (track.width, track.height, track.facing, len(track.frames)) == (80, 60, "right", 2)
    assert first.points["uvula"].tolist() == [1.25, 2.5] and first.points["chin"] is None
    assert first.contours["tongue"].tolist() == [[0, 1], [2, 3]]
    assert first.contours["pharynx_wall"] is None
    assert (first.confidence, first.time) == ({"uvula": 0.75}, 0.04)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_any_editor_leaves_what_it_omits_to_be_detected(tmp_path, encoding):
    path = tmp_path / "p.json"
    path.write_text(
        json.dumps(document(points={"chin": [1, 2]}, contours={"palate": []})), encoding
    )
    (frame,) = read_points(path).frames
    assert list(frame.points) == ["chin"] and not frame.contours


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{'width': 3}", "not JSON"),
        ([1], "frames"),
        (document() | {"width": "80"}, "width"),
        (document() | {"facing": "up"}, "facing"),
        (document(points={"tounge_tip": [1, 2]}), "use tongue_tip"),
        (document(points={"chin": [1, float("nan")]}), "chin"),
        (document(points={"chin": [1, 2, 3]}), "chin"),
        (document(contours={"tongue": [[1, 2], [1, 2]]}), "two or more"),
        (document(confidence={"chin": 80}), "0 to 1"),
    ],
)
def test_a_fault_is_named_with_its_file(tmp_path, content, cause):
    path = tmp_path / "p.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(InputError, match=rf"p\.json.*{cause}"):
        read_points(path)
