"""A rig that takes over unchanged parts from the one before it draws as a fresh one does."""

from dataclasses import replace

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.lesson.assets import UserStyle
from core.pipeline.styles import build_style, keypoints_of
from core.render.rig_factory import build_rig
from core.rigging.edits import Erase, Paint
from core.rigging.selection import Selection
from core.runtime import value_cache
from core.tract.keypoints import Keypoints

pytestmark = pytest.mark.usefixtures("qapp")
BEFORE, SIZE = UserStyle("cartoon"), (300, 300)


def dab(point, radius):
    centre = keypoints_of(BEFORE).points[point]
    return Selection.of_stroke(np.array([centre, centre + 5]), radius)


@pytest.mark.parametrize("edit", ["paint", "erase", "drag"])
def test_an_edited_style_is_drawn_as_if_nothing_were_cached(edit, monkeypatch):
    lip = keypoints_of(BEFORE).points["lower_lip"] + (-6, 9)
    changes = {
        "paint": {"edits": (Paint(dab("nose_tip", 60), "head", "#203040", inside=True),)},
        "erase": {"edits": (Erase(dab("tongue_body", 25), "tongue"),)},
        "drag": {"corrected": Keypoints({"lower_lip": lip}, {})},
    }
    pose, style = built_in_clip("p").pose, build_style(replace(BEFORE, **changes[edit]))
    earlier = build_rig(build_style(BEFORE), SIZE)
    before, after = earlier.draw(pose), build_rig(style, SIZE).draw(pose)
    monkeypatch.setattr(value_cache, "_key", lambda arguments: object())
    assert np.array_equal(after, build_rig(replace(style), SIZE).draw(pose))
    assert not np.array_equal(after, before)
