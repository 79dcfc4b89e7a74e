from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from core.animation.built_in import built_in_clip, symbols
from core.animation.contact import tongue_gaps
from core.tract.anatomy import reference_anatomy
from core.tract.constriction import tongue_boundary
from core.tract.curves import distances, gaps, resample_by_step, spline
from core.tract.elastic import enclosed_area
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


def vaulted(anatomy):
    """The anatomy with a roof half as high again."""
    curves = {name: getattr(anatomy, name) * (1, 1.5) for name in ("palate", "velum", "velum_back")}
    ridge = anatomy.points["alveolar_ridge"] * (1, 1.5)
    return replace(anatomy, **curves, points={**anatomy.points, "alveolar_ridge": ridge})


def usual(anatomy):
    return anatomy


def glide(sounds, steps=12):
    holds = [built_in_clip(symbol).pose.vector() for symbol in sounds]
    return [Pose.from_vector(v) for a, b in pairwise(holds) for v in np.linspace(a, b, steps)]


@pytest.mark.parametrize("drawn", [usual, shallow, noseless])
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


@pytest.mark.parametrize("drawn", [usual, shallow, vaulted])
def test_the_whole_outline_moves_in_small_steps(drawn):
    head = Head(drawn(reference_anatomy()))
    outlines = [head.posture(pose).tongue for pose in glide("ɑθikæl", steps=60)]
    assert np.hypot(*np.diff(outlines, axis=0).T).max() < 1.5


@pytest.mark.parametrize("drawn", [usual, shallow, vaulted])
def test_poses_that_are_solved_together_equal_those_solved_alone(drawn):
    together, alone = (Head(drawn(reference_anatomy())) for _ in range(2))
    poses = [built_in_clip(symbol).pose for symbol in "tŋsɑmtluθ"]
    for pose, posture in zip(poses, together.postures(poses), strict=True):
        assert np.abs(posture.tongue - alone.posture(pose).tongue).max() < 1e-6


@pytest.mark.parametrize("drawn", [usual, shallow, vaulted])
def test_each_closure_and_narrow_gap_holds_at_its_place_in_any_head(drawn):
    head = Head(drawn(reference_anatomy()))
    line = head.anatomy.line_width
    for symbol in ("tʃ", *"tlkŋsʃʂxɕjwɹiuɑ"):
        pose = built_in_clip(symbol).pose
        shape, wanted = head.shape(pose), tongue_gaps(pose)
        found = gaps(shape.tongue, tongue_boundary(shape.roof, shape.wall))[0]
        if wanted.min() < 0:
            assert -0.6 < found.min() < 0.1
        else:
            assert found.min() - line > min(wanted.min(), 3) - 0.3
        if 0 < wanted.min() < 2:
            assert found.min() - line < wanted.min() + 0.5
        if wanted.min() < 2:
            assert wanted[found.argmin()] < wanted.min() + 1.2


@pytest.mark.parametrize("drawn", [usual, shallow])
def test_the_area_changes_no_more_than_in_scans_of_speech(drawn):
    """In MRI, nine frames in ten lie between 0.88 and 1.10 of a speaker's median area."""
    head = Head(drawn(reference_anatomy()))
    postures = [head.posture(built_in_clip(symbol, "us").pose) for symbol in symbols("us")]
    areas = [
        enclosed_area(np.vstack([each.tongue, head.tongue.base.moved(each.jaw_motion)]))
        for each in postures
    ]
    assert max(areas) / min(areas) < 1.10 / 0.88


@pytest.mark.parametrize(
    ("symbol", "variant", "depth"), [("t", "", 5), ("l", "dark", 5), ("ɹ", "retroflex", 7)]
)
def test_a_raised_tip_has_a_free_blade_over_a_pocket(symbol, variant, depth):
    shape = Head(reference_anatomy()).shape(built_in_clip(symbol, "us", [variant]).pose)
    assert distances(shape.underside, shape.underside[[0, -1]]).max() > depth
    blade = shape.underside[np.hypot(*(shape.underside - shape.tongue[0]).T) > 8]
    assert distances(blade, shape.tongue).min() > 4.5


def test_the_tip_reaches_the_upper_lip():
    handles = [(-10.5, 0), (-9, -3), (1, -0.2), (18, -6), (40, -9), (56, -4), (65, 12), (60, 41)]
    shape = Head(reference_anatomy()).shape(Pose(jaw=12, tongue=spline(handles, 40)))
    assert distances(shape.points["upper_lip"][None], shape.tongue)[0] < 0.6
