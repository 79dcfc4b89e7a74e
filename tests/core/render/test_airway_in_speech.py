"""What a learner sees, judged by flooding the air in the frames that `--bare` exports."""

from functools import cache

import pytest

from core.animation.built_in import built_in_clip, symbols
from core.animation.timing import plan_timeline
from core.pipeline.performance import animate
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.render.style import DEFAULT_STYLE, built_in_styles
from tests.airway import check_airway

FPS = 25
VOWELS = ["IY", "IH", "EY", "EH", "AE", "AA", "AO", "AH", "OW", "UH", "UW", "ER", "AY", "AW", "OY"]
# The styles share their geometry, so the others get the two vowels furthest apart.
CONTEXTS = [(DEFAULT_STYLE, v) for v in ("IY", "AE", "AA", "UW", "ER")]
CONTEXTS += [(style, v) for style in built_in_styles()[1:] for v in ("IY", "AA")]


@cache
def rig_of(style):
    return build_rig(load_style(style))


def airways(style, text, index):
    """The airway on each frame of one of the text's phones."""
    performance, rig = animate(plan_timeline(text), FPS), rig_of(style)
    phone = performance.timeline.phones[index]
    times = [i / FPS for i in range(100) if phone.start <= i / FPS < phone.end]
    return (check_airway(rig.draw(pose), rig.shape(pose)) for pose in map(performance.pose, times))


def between(style, consonant, vowel):
    return airways(style, f"{{{vowel}1 {consonant} {vowel}1}}", 1)


@pytest.mark.parametrize(("style", "vowel"), CONTEXTS)
def test_every_oral_stop_seals_mouth_and_nose_on_some_frame(style, vowel):
    for stop in ("P", "B", "T", "D", "K", "G", "CH", "JH"):
        seen = between(style, stop, vowel)
        assert any(not (airway.mouth_open or airway.nose_open) for airway in seen), stop


@pytest.mark.parametrize(("style", "vowel"), CONTEXTS)
def test_nasals_close_the_mouth_and_open_the_nose(style, vowel):
    for nasal in ("M", "N", "NG"):
        seen = between(style, nasal, vowel)
        assert any(airway.nose_open and not airway.mouth_open for airway in seen), nasal


@pytest.mark.parametrize(("style", "vowel"), CONTEXTS)
def test_sibilants_and_approximants_never_seal(style, vowel):
    for sound in ("S", "Z", "SH", "ZH", "R", "W", "Y"):
        seen = [airway.mouth_open for airway in between(style, sound, vowel)]
        assert seen and all(seen), sound


@pytest.mark.parametrize("vowel", VOWELS)
def test_vowels_leave_the_mouth_open_and_the_nose_shut(vowel):
    seen = list(airways(DEFAULT_STYLE, f"{{HH {vowel}1 Z}}", 1))
    assert seen and all(airway.mouth_open and not airway.nose_open for airway in seen)


def test_a_flap_shorter_than_a_frame_is_still_seen_to_close():
    performance, rig = animate(plan_timeline("water"), FPS), rig_of(DEFAULT_STYLE)
    flap = performance.timeline.phones[2]
    poses = [performance.pose(i / FPS) for i in range(100) if abs(i / FPS - flap.start) < 0.05]
    assert flap.end - flap.start < 1 / FPS
    assert not all(check_airway(rig.draw(pose), rig.shape(pose)).mouth_open for pose in poses)


@pytest.mark.parametrize("accent", ["us", "gb"])
@pytest.mark.parametrize("style", built_in_styles())
def test_every_phoneme_is_drawn_with_its_own_degree_of_closure(style, accent):
    rig = rig_of(style)
    for symbol in symbols(accent):
        clip = built_in_clip(symbol, accent)
        airway = check_airway(rig.draw(clip.pose), rig.shape(clip.pose))
        assert airway.nose_open == (clip.manner == "nasal"), symbol
        if symbol not in "fvθð":  # these may touch lightly
            closed = clip.manner in ("plosive", "affricate", "nasal", "lateral")
            assert airway.mouth_open != closed, symbol
