from dataclasses import replace

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.tract.anatomy import reference_anatomy
from core.tract.constriction import reference_boundary
from core.tract.curves import gaps
from core.tract.head import Head
from core.tract.keypoints import Keypoints, Track
from core.tract.retarget import poses_from_track

REFERENCE = Head(reference_anatomy())
SOUNDS = ["ɑ", "p", "i", "t", "ə", "k", "æ", "m", "ɛ", "u", "ɪ"]


def track_of(sounds, facing, scale=1):
    """A track of the sounds, as made by a longer, flatter, tilted head of another size."""
    squeeze = np.array([[2.3, 0.25], [-0.2, 1.8]]) * (1 if facing == "left" else -1, 1)
    frames = []
    for shape in (REFERENCE.shape(built_in_clip(symbol).pose) for symbol in sounds):
        contours = {"tongue": shape.tongue, "palate": shape.roof[8:], "pharynx_wall": shape.wall}
        frames.append(
            Keypoints(shape.points, contours).moved(lambda points: points @ squeeze * scale + 300)
        )
    return Track(600, 600, facing, tuple(frames))


@pytest.mark.parametrize("facing", ["left", "right"])
def test_contacts_lips_and_soft_palate_carry_over_from_another_head(facing):
    poses = dict(zip(SOUNDS, poses_from_track(track_of(SOUNDS, facing)), strict=True))
    gap = {s: gaps(p.tongue, reference_boundary(p.velum))[0] for s, p in poses.items()}
    assert {s for s in SOUNDS if gap[s].min() <= 0} == {"t", "k"}
    assert (
        poses["t"].tongue[gap["t"].argmin(), 0] < 20 < 45 < poses["k"].tongue[gap["k"].argmin(), 0]
    )
    assert {s for s in SOUNDS if poses[s].lip_gap <= 0} == {"p", "m"}
    assert {s for s in SOUNDS if poses[s].velum > 0.5} == {"m"}
    true = [built_in_clip(s).pose.lip_gap for s in SOUNDS]
    assert np.corrcoef(true, [poses[s].lip_gap for s in SOUNDS])[0, 1] > 0.95


def test_only_the_labiodentals_tuck_the_lip():
    sounds = "ɑpfsθuvwiʃm"
    poses = zip(sounds, poses_from_track(track_of(sounds, "left")), strict=True)
    assert {sound for sound, pose in poses if pose.lip_tuck > 0.3} == {"f", "v"}


def test_lips_shut_in_a_scan_although_their_fronts_stay_apart():
    scan = track_of(SOUNDS, "left", scale=0.18)
    frames = [
        replace(f, points={**f.points, "lower_lip": f.points["lower_lip"] + (0, 2.8)})
        for f in scan.frames
    ]
    poses = zip(SOUNDS, poses_from_track(replace(scan, frames=tuple(frames))), strict=True)
    assert {sound for sound, pose in poses if pose.lip_gap <= 0} == {"p", "m"}


def test_a_clip_of_one_vowel_is_not_taken_to_close():
    (pose,) = poses_from_track(track_of(["ɑ"], "left"))
    assert pose.lip_gap > 8
    assert gaps(pose.tongue, reference_boundary(0))[0].min() > 1.5
