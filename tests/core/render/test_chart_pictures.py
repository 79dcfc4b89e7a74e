from dataclasses import replace

import pytest

from core.animation.built_in import built_in_clip
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.render.sound_check import check_sounds


def test_the_drawn_closures_and_gaps_of_the_chart_pass_the_check(qapp):
    symbols = [*"ʈɕcqχħʘǃǂʍɧ", "k͡p", "t͡sʼ", "ŋ͡ǃ"]
    clips = [built_in_clip(symbol, "ipa") for symbol in symbols]
    assert check_sounds(load_style("textbook"), clips).faults == ()


@pytest.mark.parametrize(("symbol", "part"), [("ʀ", "uvula"), ("ʡ", "epiglottis")])
def test_the_uvula_and_the_epiglottis_move_in_the_picture(qapp, symbol, part):
    rig, pose = build_rig(load_style("textbook"), (300, 300)), built_in_clip(symbol, "ipa").pose
    moved, still = (rig.draw(each).astype(int) for each in (pose, replace(pose, **{part: 0})))
    assert (abs(moved - still).max(axis=2) > 40).sum() > 30
