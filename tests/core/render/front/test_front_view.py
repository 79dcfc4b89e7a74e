from concurrent.futures import ThreadPoolExecutor
from functools import cache

import cv2
import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.media.picture import blank, is_opaque, size_of
from core.render.front.view import FrontView, matching_front_style
from core.render.style import built_in_styles
from core.runtime.errors import InputError
from core.tract.pose import Pose

SIZE = 432  # four pixels to a millimetre in the textbook style
MIDLINE, TOOTH_EDGE = 216, 176


@cache
def view(style="textbook", size=(SIZE, SIZE)):
    return FrontView(style, size)


def draw_sound(symbol):
    return view().draw(built_in_clip(symbol).pose)


def teeth(picture):
    """White within the mouth, which leaves out the page beside the neck."""
    white = picture[..., :3].min(axis=2) > 215
    white[:, :100] = white[:, -100:] = False
    return white


def dark(picture):
    """The inside of the mouth; lines are too thin to count."""
    mask = (picture[..., :3].max(axis=2) < 100).astype(np.uint8)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((4, 4), np.uint8)).astype(bool)


def red(picture):
    """Lips and tongue."""
    blue, green, red_channel = picture[..., :3].astype(int).transpose(2, 0, 1)
    return (red_channel - green > 70) & (green - blue < 12)


def width(mask):
    return np.ptp(np.flatnonzero(mask.any(axis=0)))


@pytest.mark.parametrize("symbol", "pbm")
def test_shut_lips_hide_the_teeth_and_the_inside_of_the_mouth(symbol):
    assert not teeth(draw_sound(symbol)).any()
    assert not dark(draw_sound(symbol)).any()


@pytest.mark.parametrize("symbol", "fv")
def test_the_upper_teeth_rest_on_the_lower_lip(symbol):
    picture, column = draw_sound(symbol), MIDLINE + 16
    edge = np.flatnonzero(teeth(picture)[:, column]).max()
    assert abs(edge - TOOTH_EDGE) <= 3
    assert red(picture)[edge + 3 : edge + 7, column].all()
    assert not dark(picture)[:, MIDLINE - 40 : MIDLINE + 40].any()


def test_the_tongue_covers_the_lower_teeth_for_th():
    pose = built_in_clip("θ").pose
    drawn_back = Pose(jaw=pose.jaw, lip_gap=pose.lip_gap + 1)
    middle = np.s_[TOOTH_EDGE + 4 :, MIDLINE - 20 : MIDLINE + 20]
    assert teeth(draw_sound("θ"))[middle].sum() < 0.6 * teeth(view().draw(drawn_back))[middle].sum()
    assert red(draw_sound("θ"))[TOOTH_EDGE + 3 : TOOTH_EDGE + 12, MIDLINE + 24].all()


@pytest.mark.parametrize(("symbol", "accent"), [("θ", "us"), ("θ", "gb"), ("s̪", "us")])
def test_the_sides_are_sealed_when_the_tip_is_at_the_teeth(symbol, accent):
    assert not dark(view().draw(built_in_clip(symbol, accent).pose)).any()


def test_the_tip_is_raised_with_a_gap_on_each_side_for_l():
    picture, row = draw_sound("l"), TOOTH_EDGE + 6
    assert red(picture)[row, MIDLINE + 8]
    assert dark(picture)[row, MIDLINE - 52]
    assert dark(picture)[row, MIDLINE + 52]


def test_both_rows_of_teeth_show_when_the_mouth_is_wide_open():
    rows = np.flatnonzero(teeth(draw_sound("æ"))[:, MIDLINE + 8])
    assert np.diff(rows).max() > 40


def test_rounding_narrows_the_mouth_and_spreading_widens_it():
    rounded, neutral, spread = (width(red(draw_sound(symbol))) for symbol in "uəi")
    assert rounded < 0.75 * neutral
    assert spread > 1.1 * neutral


def test_the_chin_drops_with_the_jaw():
    shut, wide = (draw_sound(symbol)[320:, MIDLINE, 2].argmin() for symbol in "sɑ")
    assert wide - shut > 30


@pytest.mark.parametrize("style", built_in_styles())
@pytest.mark.parametrize("size", [(150, 200), (321, 181), (40, 300), (3, 2)])
def test_every_style_fills_any_panel_and_moves_only_where_it_says(style, size):
    front = view(style, size)
    left, top, right, bottom = front.moving
    rest, wild = front.draw(Pose()), Pose(jaw=40, lip_gap=40, lip_protrusion=1.3, lip_spread=1)
    picture = front.draw(wild)
    assert size_of(picture) == size
    assert is_opaque(picture)
    rest[top:bottom, left:right] = front.draw_moving(wild)
    assert np.array_equal(rest, picture)


@pytest.mark.parametrize("symbol", "pfθlɑu")
def test_the_mouth_never_jumps_on_its_way_to_a_sound(symbol):
    start, end = Pose().vector(), built_in_clip(symbol).pose.vector()
    frames = [
        view(size=(160, 160)).draw(Pose.from_vector(vector)).astype(int)
        for vector in np.linspace(start, end, 31)
    ]
    steps = np.abs(np.diff(frames, axis=0)).sum(axis=(1, 2, 3))
    assert steps.max() < 4 * steps.mean()


@pytest.mark.parametrize("style", built_in_styles())
def test_the_page_can_be_left_out(style):
    alpha = FrontView(style, (160, 90), page=False).draw(Pose())[..., 3]
    assert (alpha[45, 0], alpha[45, 80]) == (0, 255)


def test_the_line_style_has_no_colour():
    assert np.ptp(view("line").draw(built_in_clip("θ").pose)[..., :3], axis=2).max() == 0


def test_threads_draw_the_same_frames():
    symbols = "pfθlɑu" * 4
    alone = [draw_sound(symbol) for symbol in symbols]
    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, pool.map(draw_sound, symbols), alone))


def test_a_grey_drawing_gets_the_line_front_even_with_a_coloured_label():
    drawing = blank((200, 200), (230, 230, 230, 255))
    drawing[:10, :60] = (0, 0, 255, 255)
    assert matching_front_style(drawing) == "line"
    drawing[50:150, 50:150] = (120, 130, 230, 255)
    assert matching_front_style(drawing) == "textbook"


def test_an_unknown_style_is_refused_by_name():
    with pytest.raises(InputError, match="baroque"):
        FrontView("baroque", (100, 100))
