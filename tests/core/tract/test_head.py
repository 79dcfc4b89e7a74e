from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.tract.anatomy import reference_anatomy
from core.tract.curves import distances, gaps, resample_by_step
from core.tract.head import Head
from core.tract.pose import Pose


def shallow(anatomy):
    """The anatomy with bold lines, and a tongue that leaves the floor just behind the teeth."""
    floor = anatomy.points["lower_teeth"] + (6, 3.5)
    return replace(
        anatomy,
        line_width=2.0,
        gum=resample_by_step(np.array([anatomy.points["lower_teeth"], floor]), 1),
        underside=resample_by_step(np.array([floor, anatomy.tongue[0]]), 1),
    )


def noseless(anatomy):
    return replace(anatomy, has_nose=False)


def glide(symbols, steps=12):
    holds = [built_in_clip(symbol).pose.vector() for symbol in symbols]
    return [Pose.from_vector(v) for a, b in pairwise(holds) for v in np.linspace(a, b, steps)]


@pytest.mark.parametrize("drawn", [lambda anatomy: anatomy, shallow, noseless])
def test_the_tongue_never_jumps_between_close_poses_nor_passes_the_roof(drawn):
    head, poses = Head(drawn(reference_anatomy())), glide("ɑpθitukwŋæf")
    shapes = [head.shape(pose) for pose in poses]
    for (before, a), (after, b) in pairwise(zip(poses, shapes, strict=True)):
        asked = np.abs(after.tongue - before.tongue).max() + abs(after.jaw - before.jaw)
        assert np.abs(b.tongue - a.tongue).max() < 2 * asked + 1
        under_roof = b.tongue[(b.tongue[:, 0] > 2) & (b.tongue[:, 0] < b.roof[-4, 0])][:20]
        assert gaps(under_roof, b.roof)[0].min() > -0.7


def test_a_soft_palate_with_no_nose_behind_it_stays_as_drawn_and_still_takes_contact():
    head = Head(noseless(reference_anatomy()))
    oral, nasal = (head.shape(built_in_clip(symbol).pose) for symbol in "kŋ")
    assert np.array_equal(oral.velum, nasal.velum)
    assert distances(nasal.tongue, nasal.roof).min() < 0.4
