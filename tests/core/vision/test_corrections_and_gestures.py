from dataclasses import replace

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.runtime.errors import InputError
from core.tract.anatomy import reference_anatomy
from core.tract.head import Head
from core.tract.keypoints import Keypoints, Track
from core.tract.pose import Pose
from core.vision.corrections import corrections_in, spread_corrections
from core.vision.gestures import split_track

REFERENCE = Head(reference_anatomy())


def track_of(*keys):
    """A track that moves linearly between keys, each of which is (frame, symbol)."""
    frames, vectors = zip(*((at, built_in_clip(s).pose.vector()) for at, s in keys), strict=True)
    between = [np.interp(range(frames[-1] + 1), frames, axis) for axis in np.transpose(vectors)]
    shapes = (REFERENCE.shape(Pose.from_vector(vector)) for vector in np.transpose(between))
    keypoints = (
        Keypoints(shape.points, {"tongue": shape.tongue, "palate": shape.roof[1:]}, time=index / 30)
        for index, shape in enumerate(shapes)
    )
    return Track(200, 200, "left", tuple(keypoints))


@pytest.fixture(scope="module")
def track():
    return track_of((0, "ɑ"), (10, "t"), (20, "ɑ"))


def shifts(before, after, name):
    pairs = zip(before.frames, after.frames, strict=True)
    return np.array([b.points[name] - a.points[name] for a, b in pairs])


def correction_of(track, index, name, by):
    return Keypoints({name: track.frames[index].points[name] + by}, {})


def test_a_correction_is_exact_on_its_frame_and_spreads_most_to_frames_like_it(track):
    fixed = spread_corrections(track, {0: correction_of(track, 0, "tongue_tip", (9, 0))})
    moved = shifts(track, fixed, "tongue_tip")[:, 0]
    assert moved[0] == pytest.approx(9) and fixed.frames[0].confidence["tongue_tip"] == 1
    assert 9 > moved[20] > 8 > moved[10] > 5
    assert not shifts(track, fixed, "uvula").any()
    for frame in fixed.frames:
        assert frame.contours["tongue"][0] == pytest.approx(frame.points["tongue_tip"], abs=0.1)


def test_each_of_two_corrections_rules_the_frames_like_its_own(track):
    fixes = {i: correction_of(track, i, "tongue_tip", (by, 0)) for i, by in ((0, 8), (10, -8))}
    moved = shifts(track, spread_corrections(track, fixes), "tongue_tip")[:, 0]
    assert moved[20] > 6 and moved[11] < -5


def test_a_redrawn_contour_spreads_and_a_removed_point_goes_everywhere(track):
    lower = track.frames[3].contours["palate"][::2] + (0, 6)
    last = spread_corrections(track, {3: Keypoints({"chin": None}, {"palate": lower})}).frames[-1]
    assert last.points["chin"] is None
    assert last.contours["palate"][0] == pytest.approx(lower[0], abs=1)


def test_only_what_a_file_changes_counts_as_a_correction(track):
    frames = list(track.frames)
    frames[4] = replace(frames[4], points={**frames[4].points, "chin": np.array([1.0, 2])})
    corrections = corrections_in(replace(track, frames=tuple(frames)), track, "p.json")
    assert {i: list(c.points) for i, c in corrections.items() if c.points} == {4: ["chin"]}


def test_a_file_for_another_clip_is_refused(track):
    with pytest.raises(InputError, match="90x200"):
        corrections_in(replace(track, width=90), track, "p.json")
    with pytest.raises(InputError, match="time 7"):
        corrections_in(replace(track, frames=(Keypoints({}, {}, time=7),)), track, "p.json")


@pytest.mark.parametrize("mirror", [1, -1])
def test_consonants_between_vowels_are_split_at_breaths_and_held_at_their_closures(mirror):
    keys = []
    for index, consonant in enumerate("pnk"):
        word = ((0, "rest"), (8, "rest"), (14, "ɑ"), (18, "ɑ"), (22, consonant), (25, consonant),
                (29, "ɑ"), (33, "ɑ"), (39, "rest"))  # fmt: skip
        keys += [(60 * index + at, symbol) for at, symbol in word]
    track = track_of(*keys)
    frames = tuple(frame.moved(lambda positions: positions * (mirror, 1)) for frame in track.frames)
    holds = [(g.hold_start, g.hold_end) for g in split_track(replace(track, frames=frames))]
    assert np.abs(np.subtract(holds, [(22, 25), (82, 85), (142, 145)])).max() <= 1


def test_a_still_clip_has_no_sounds():
    assert split_track(track_of((0, "ɑ"), (9, "ɑ"))) == []
