from dataclasses import replace

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.animation.cascade import cascade
from core.animation.timing import plan_timeline
from core.media.picture import blank
from core.pipeline.style_import import load_style
from core.render.cues.overlay import paint_cues
from core.render.qt import open_painter
from core.render.rig_factory import build_rig
from core.render.sound_check import check_sounds
from core.tract.mapping import Affine


def test_the_drawn_closures_and_gaps_of_the_chart_pass_the_check(qapp):
    symbols = [*"ʈɕcqχħʘǃǂʍɧ", "k͡p", "t͡sʼ", "ŋ͡ǃ"]
    clips = [built_in_clip(symbol, "ipa") for symbol in symbols]
    assert check_sounds(load_style("textbook"), clips).faults == ()


@pytest.mark.parametrize(("symbol", "part"), [("ʀ", "uvula"), ("ʡ", "epiglottis")])
def test_the_uvula_and_the_epiglottis_move_in_the_picture(qapp, symbol, part):
    rig, pose = build_rig(load_style("textbook"), (300, 300)), built_in_clip(symbol, "ipa").pose
    moved, still = (rig.draw(each).astype(int) for each in (pose, replace(pose, **{part: 0})))
    assert (abs(moved - still).max(axis=2) > 40).sum() > 30


def cue_ink(symbol, cue):
    """Where one cue paints in the sound's key pose, and the shape that it paints on."""
    motion = cascade(plan_timeline(symbol, "ipa"), 30)
    hold = motion.holds[0]
    pose = motion.pose_at(hold.key_times[0])
    shape = load_style("textbook").head.shape(pose).placed(Affine.zoom(3, (100, 150)))
    picture = blank((420, 450))
    with open_painter(picture) as painter:
        paint_cues(painter, shape, pose, hold.clip, 0, {cue}, dark=False)
    return picture[..., 3] > 0, shape


def test_the_ring_of_a_trill_differs_from_that_of_a_stop(qapp):
    assert cue_ink("ʙ", "place")[0].sum() > 1.1 * cue_ink("b", "place")[0].sum()


@pytest.mark.parametrize("symbol", ["ʔ", "tʼ", "t"])
def test_a_bar_crosses_the_glottis_only_when_it_is_shut(qapp, symbol):
    ink, shape = cue_ink(symbol, "pressure")
    x, y = shape.points["vocal_folds"].astype(int)
    assert ink[y + 2, x - 25 : x + 25].all() == (symbol != "t")


def test_trapped_air_fills_the_throat_up_to_its_wall(qapp):
    ink, shape = cue_ink("tʼ", "pressure")
    x, y = shape.tongue[29].astype(int)
    wall = int(np.interp(y, *shape.wall.T[::-1]))
    assert ink[y, x + 2 : wall - 1].all() and not ink[y, wall + 2 :].any()
