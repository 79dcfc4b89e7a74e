from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.animation.timing import plan_timeline
from core.media.picture import blank, is_opaque, size_of
from core.pipeline.performance import animate
from core.pipeline.style_import import load_style
from core.render.look import Look
from core.render.options import CUES
from core.render.stage import Stage
from core.runtime.errors import InputError

pytestmark = pytest.mark.usefixtures("qapp")

SIZE = (640, 360)


def build_stage(**look):
    return Stage(load_style("textbook"), Look(**{"size": SIZE} | look))


def perform_silently(text):
    return animate(plan_timeline(text))


def first_sound(text, stage, **extras):
    performance = perform_silently(text)
    return performance.scene(stage, **extras).frame(performance.keys[0][0]).picture()


def count(picture, bgr):
    return np.count_nonzero((picture[..., :3] == bgr).all(axis=2))


@pytest.fixture(scope="module")
def usual(qapp):
    return build_stage()


def test_side_front_and_caption_all_follow_the_sound(usual):
    changed = (first_sound("map", usual) != first_sound("sap", usual)).any(axis=2)
    assert changed.shape == SIZE[::-1]
    assert changed[usual.side.area].any()
    assert changed[:150, usual.side.right :].any()
    assert changed[220:, usual.side.right :].any()


def test_a_still_mouth_is_not_drawn_again(usual):
    frame = perform_silently("see").scene(usual).frame
    assert not frame(0.001).changes_since(frame(0))
    assert frame(0.3).changes_since(frame(0))


def test_frames_are_the_same_in_any_order_on_any_thread(usual):
    frame, times = perform_silently("think").scene(usual).frame, np.linspace(0, 0.8, 9)
    with ThreadPoolExecutor(3) as pool:
        backward = list(pool.map(lambda time: frame(time).picture(), times[::-1]))
    assert np.array_equal(backward[::-1], [frame(time).picture() for time in times])


def test_cues_tell_s_from_z_and_can_be_switched_off(usual):
    def voicing_shown(stage):
        unlike = np.abs(first_sound("/s/", stage).astype(int) - first_sound("/z/", stage)) > 90
        return unlike[stage.side.area].sum()

    assert voicing_shown(usual) > 100 + 5 * voicing_shown(build_stage(cues=frozenset()))


def test_a_mirrored_head_and_its_cues_face_the_other_way(usual):
    plain = first_sound("/s/", usual)[usual.side.area]
    mirrored = first_sound("/s/", build_stage(mirrored=True))[usual.side.area]
    assert np.mean(np.abs(mirrored[:, ::-1].astype(int) - plain) > 60) < 1e-3
    assert np.mean(np.abs(mirrored.astype(int) - plain) > 60) > 0.05


def test_bare_is_the_picture_alone_in_its_own_size():
    stage, performance = build_stage(bare=True, ground="navy"), perform_silently("/s/")
    frame = performance.scene(stage, note="never shown").frame(0.4).picture()
    assert size_of(frame) == stage.size == size_of(stage.style.picture)
    assert np.abs(frame.astype(int) - stage.rig.draw(performance.pose(0.4))).mean() < 0.01


def test_a_transparent_background_shows_round_the_head_and_the_words():
    stage = build_stage(ground="transparent", view="side")
    alpha = first_sound("map", stage)[..., 3]
    side, words = alpha[stage.side.area], alpha[:, stage.side.right :]
    assert side[-30, 30] == 0
    assert side[len(side) // 2, len(side) // 2] == 255
    assert 0.01 < np.mean(words > 0) < 0.3


def test_the_users_colours_logo_picture_and_note_are_all_drawn():
    logo, picture = blank((40, 20), (0, 255, 0)), blank((30, 30), (255, 0, 255))
    stage = build_stage(
        ground="#000040", ink="#ffff00", highlight="#00ffff", logo=logo, cues=frozenset(CUES)
    )
    frame = first_sound("map", stage, picture=picture)
    for colour in ((64, 0, 0), (0, 255, 255), (255, 255, 0), (0, 255, 0), (255, 0, 255)):
        assert count(frame, colour) > 50
    assert is_opaque(frame)
    assert (first_sound("map", stage, picture=picture, note="карта") != frame).any()


def test_the_front_view_stands_alone_in_an_upright_frame():
    stage = build_stage(view="front", size=(180, 320))
    assert stage.rig is None
    assert (first_sound("/m/", stage)[:180] != first_sound("/ɑ/", stage)[:180]).any()


def test_an_unknown_colour_is_named():
    with pytest.raises(InputError, match='"blurple" is not a colour'):
        build_stage(ground="blurple")
