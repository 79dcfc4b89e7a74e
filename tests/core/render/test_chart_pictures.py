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
from core.tract.curves import distances, resample
from core.tract.mapping import Affine


def test_the_drawn_closures_and_gaps_of_the_chart_pass_the_check(qapp):
    symbols = [*"ʈɕcqχħʘǃǂʍɧⱱɻ", "t̼", "k͡p", "t͡sʼ", "ŋ͡ǃ"]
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


@pytest.mark.parametrize("style", ["textbook", "cartoon", "line"])
def test_the_lip_of_a_labiodental_flap_goes_behind_the_teeth_and_out_past_them(qapp, style):
    head, motion = load_style(style).head, cascade(plan_timeline("aⱱa", "ipa"), 120)
    flap, vowel = motion.holds[1:]
    drawn_in, striking, out = (
        head.shape(motion.pose_at(time)).points["lower_lip"] - head.anatomy.points["upper_teeth"]
        for time in (flap.start, flap.end, vowel.start)
    )
    assert drawn_in[0] > 3 and drawn_in[1] < 0.5
    assert drawn_in[0] - 5 > striking[0] > out[0] and abs(striking[1]) < 1.5


@pytest.mark.parametrize("style", ["textbook", "cartoon", "line"])
@pytest.mark.parametrize("symbol", ["t̼", "θ̼"])
def test_a_tongue_that_reaches_the_lip_has_a_thick_round_tip(qapp, style, symbol):
    shape = load_style(style).head.shape(built_in_clip(symbol, "ipa").pose)
    outline = resample(np.vstack([shape.underside, shape.tongue]), 600)
    front = outline[:, 0].min()
    assert front < shape.points["upper_lip"][0]
    assert np.ptp(outline[outline[:, 0] < front + 4, 1]) > 6


@pytest.mark.parametrize("symbol", ["kʼ", "ɠ"])
def test_a_vocal_fold_on_the_back_wall_moves_whole_with_the_larynx(qapp, symbol):
    head, pose = load_style("cartoon").head, built_in_clip(symbol, "ipa").held[-1].pose
    height = head.anatomy.points["vocal_folds"][1]
    fold = np.column_stack([np.linspace(75, 86, 12), np.full(12, height)])
    sunk = head.jaw.skin(fold).shift(head.posture(pose).jaw_motion)[:, 1]
    assert sunk == pytest.approx(-pose.larynx, abs=1)


def test_a_fricative_with_two_places_has_friction_at_both(qapp):
    both, front, back = (cue_ink(symbol, "friction")[0].any(axis=0) for symbol in "ɧʃx")
    assert both[front & ~back].mean() > 0.5 and both[back & ~front].mean() > 0.5


def test_the_throat_is_much_wider_for_an_open_back_vowel_than_for_a_pharyngeal(qapp):
    head = load_style("textbook").head
    vowel, fricative = (head.shape(built_in_clip(symbol, "ipa").pose) for symbol in "ɑħ")
    assert distances(vowel.tongue, vowel.wall).min() > 6
    assert distances(fricative.tongue, fricative.wall).min() < 3
