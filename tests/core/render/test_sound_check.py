"""The check of every sound, on the built-in styles and on copies whose layers are spoilt."""

from dataclasses import replace

import numpy as np
import pytest

from core.animation.built_in import built_in_clip, symbols
from core.animation.clip import ClipKey
from core.media.box import Box
from core.pipeline.style_import import load_style
from core.render.sound_check import check_sounds
from core.render.sound_faults import KINDS, Fault, SoundCheck
from core.render.style import RendererSettings, Style, built_in_styles
from core.rigging.layers import Layer
from core.rigging.metric_image import MetricGrid
from core.tract.anatomy import box_corners

LEARNER_ERRORS = ("s̪", "ɬ", "ɮ", "ʋ", "ʔ", "x", "ɕ", "ɸ", "β", "ʂ", "y", "r")
VARIANTS = ("dental", "dark", "fronted", "unrounded", "flap", "glottal", "retroflex")
DARK = (40, 40, 40, 255)


def painted(part, low, high, colour):
    """The textbook style's layers, with a box in millimetres painted into one of them."""
    style = load_style("textbook")
    picture = style.layers.composite([part])
    grid = MetricGrid(style.layers.size, style.tracing.place)
    picture[grid.polygon(box_corners(np.array(low), np.array(high))) > 0] = colour
    return style.layers.changed({part: Layer.trimmed(picture)})


def with_layers(layers):
    style = load_style("textbook")
    return Style(layers.composite(), style.keypoints, style.facing, layers)


def unseen_by_the_rig(layers):
    """A style whose outlines are still the textbook's, so that only its pixels are wrong."""
    style = with_layers(layers)
    vars(style)["tracing"] = load_style("textbook").tracing
    return style


def check(style, sounds):
    return check_sounds(style, map(built_in_clip, sounds))


def found(style, sounds):
    return {(fault.symbol, fault.kind) for fault in check(style, sounds).faults}


@pytest.mark.parametrize("name", built_in_styles())
def test_a_built_in_style_shows_every_sound_rightly(name):
    clips = [
        built_in_clip(symbol, accent, variants)
        for accent in ("us", "gb")
        for symbol in symbols(accent)
        for variants in ((), *([variant] for variant in VARIANTS))
    ]
    clips += map(built_in_clip, LEARNER_ERRORS)
    unlike = {(clip.symbol, clip.pose.vector().tobytes()): clip for clip in clips}.values()
    assert check_sounds(load_style(name), unlike) == SoundCheck()


def test_a_head_that_faces_right_passes_too():
    style = load_style("textbook")
    layers, width = style.layers.cropped(style.layers.box, flipped=True), style.layers.size[0]
    keypoints = style.keypoints.moved(lambda points: points * (-1, 1) + (width - 1, 0))
    assert check(Style(layers.composite(), keypoints, "right", layers), "ptkmnsfɑ") == SoundCheck()


@pytest.mark.parametrize(
    ("part", "low", "high", "colour", "sounds", "faults"),
    [
        ("head", (28, -28), (62, -15), DARK, "kt", {("k", "cuts palate")}),
        ("head", (72, 8), (90, 24), DARK, "ɑi", {("ɑ", "cuts wall"), ("ɑ", "throat shut")}),
        ("head", (0, -18), (26, 0), 0, "tp", {("t", "tip short")}),
        ("upper_lip", (-30, -9), (0, 9), 0, "pɑ", {("p", "lips open")}),
        ("upper_lip", (-12, -4), (-5, 6), DARK, "sɑ", {("s", "lips shut")}),
        ("lower_lip", (-30, -9), (9, 14), 0, "fɑ", {("f", "lip off teeth")}),
        ("soft_palate", (62, -50), (95, 20), 0, "tn", {("t", "nose open")}),
        ("head", (62, -27), (90, -21), DARK, "tn", {("n", "nose shut")}),
        ("air", (30, -30), (32, 20), DARK, "ɑt", {("ɑ", "mark in airway")}),
    ],
)
def test_a_fault_that_only_the_pixels_show_is_named(part, low, high, colour, sounds, faults):
    assert found(unseen_by_the_rig(painted(part, low, high, colour)), sounds) == faults


def test_a_wall_with_the_colour_of_air_does_not_shut_the_nose():
    style = load_style("textbook")
    air, head = style.layers.composite(["air"]), style.layers.composite(["head"])
    start, end = style.tracing.place(np.array([(78, -45), (92, 10)])).round().astype(int)
    wall = np.s_[start[1] : end[1], start[0] : end[0]]
    head[wall] = air[wall] = air[round(style.tracing.place(np.array([78, 20]))[1]), start[0]]
    layers = style.layers.changed({"head": Layer.trimmed(head), "air": Layer.trimmed(air)})
    assert found(unseen_by_the_rig(layers), "kŋ") == {("k", "nose open")}


def test_a_chin_that_leaves_the_page_is_named():
    style = load_style("textbook")
    jaw, place = style.layers.composite(["jaw"])[..., 3], style.tracing.place
    column = round(place(style.head.anatomy.points["chin"] + (16, 0))[0])
    bottom = np.flatnonzero(jaw[:, :column].any(axis=1)).max() + round(2 * place.scale)
    short = style.layers.cropped(Box(0, 0, style.layers.size[0], int(bottom)))
    assert found(unseen_by_the_rig(short), "ɑs") == {("ɑ", "chin off page")}


def test_a_picture_with_no_way_to_the_nose_is_told_so_once():
    layers = painted("head", (70, -70), (95, -19), DARK)
    head = Layer.trimmed(layers.composite(["head", "soft_palate"]))
    solid = layers.changed({"head": head, "soft_palate": None})
    result = check(with_layers(solid), "mnb")
    assert (result.lacks, result.faults) == (("nose",), ())
    assert check(with_layers(solid), "b") == SoundCheck()


def test_a_picture_with_no_back_wall_is_told_so_once():
    result = check(with_layers(painted("head", (78, -90), (200, 200), 0)), "ptkmnŋsɑ")
    assert (result.lacks, result.faults) == (("wall",), ())


def test_a_sound_that_was_reshaped_wrongly_is_not_blamed_on_the_picture():
    lazy = replace(built_in_clip("k"), keys=(ClipKey(0, built_in_clip("ə").pose),))
    (fault,) = check_sounds(load_style("textbook"), [lazy]).faults
    assert "full closure" in fault.sentence and "reshape" in fault.sentence


def test_the_learned_renderer_is_said_not_to_be_checked():
    style = replace(load_style("textbook"), renderer=RendererSettings("learned"))
    assert "not checked" in check(style, "k").notes()[0]


def test_many_faults_are_told_in_a_few_sentences_that_name_what_to_mend():
    faults = [Fault(symbol, "nose open", *KINDS["nose open"]) for symbol in symbols("us")]
    faults += [Fault("k", kind, *KINDS[kind]) for kind in KINDS]
    first, _, last = SoundCheck(tuple(faults)).sentences(3)
    assert "uvula" in first and "more" in first and "/k/" in last
