import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.animation.built_in import built_in_clip
from core.media.picture import size_of
from core.media.svg import render_svg
from core.render.front.artist import ArtistFront
from core.render.front.artist_mouth import MOUTH_POINTS
from core.runtime.errors import InputError

SMILE = '<path d="M70 130Q100 150 130 130M67 133l6 -6M133 133l-6 -6" fill="none"/>'
LIPS = '<path fill="#2040e0" stroke="none" d="M70 135Q100 113 130 135Q100 161 70 135"/>'
SMILE_POINTS = dict(zip(MOUTH_POINTS, [(70, 130), (130, 130), (100, 139), (100, 141)], strict=True))
LIP_POINTS = dict(zip(MOUTH_POINTS, [(70, 135), (130, 135), (100, 124), (100, 148)], strict=True))
SKIN, INK = (80, 220, 255, 255), (0, 80, 0, 255)


def face(mouth):
    drawing = f"""<svg xmlns="http://www.w3.org/2000/svg" width="200" height="220">
      <g stroke="#005000" stroke-width="2"><circle cx="100" cy="100" r="90" fill="#ffdc50"/>
      <path d="M70 70v10M130 70v10M95 108h10"/>{mouth}</g></svg>"""
    return render_svg(drawing.encode(), "face.svg")


def draw_sound(symbol, mouth=SMILE, points=SMILE_POINTS):
    return ArtistFront(face(mouth), points, (200, 220)).draw(built_in_clip(symbol).pose)


def near(picture, colour):
    return np.abs(picture.astype(int) - colour).max(axis=-1) < 30


def test_the_drawn_mouth_leaves_no_ghost_behind():
    picture = draw_sound("u")
    assert near(picture[120:150, 60:84], SKIN).all()
    assert near(picture[120:150, 116:140], SKIN).all()


def test_a_shut_mouth_keeps_the_artists_ink_and_smile():
    on_line = near(draw_sound("m")[115:160], INK)
    middle, corner = (115 + np.flatnonzero(on_line[:, x]).mean() for x in (100, 73))
    assert abs(middle - 140) <= 2
    assert corner < middle - 4


def test_an_open_mouth_shows_teeth_and_leaves_the_rest_of_the_face_alone():
    picture = draw_sound("ɑ")
    assert near(picture, (255, 255, 255, 255)).sum() > 80
    assert np.array_equal(picture[:115], face(SMILE)[:115])
    assert picture[-1, 0, 3] == 0


def test_lips_keep_their_colour():
    blue = near(draw_sound("ɑ", LIPS, LIP_POINTS), (224, 64, 32, 255))
    assert blue.sum() > 300
    assert np.ptp(np.flatnonzero(blue[:, 100])) > 35


def test_points_given_the_other_way_round_make_the_same_mouth():
    left, right, top, bottom = SMILE_POINTS.values()
    swapped = dict(zip(MOUTH_POINTS, [right, left, bottom, top], strict=True))
    assert np.array_equal(draw_sound("i", points=swapped), draw_sound("i"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mouth_top": None}, "no mouth_top"),
        ({"mouth_left": (-40, 130)}, "mouth_left lies outside"),
        ({"mouth_left": (float("nan"), 130)}, "mouth_left lies outside"),
        ({"mouth_left": (127, 130)}, "pixels apart"),
    ],
)
def test_bad_points_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        draw_sound("i", points=SMILE_POINTS | change)


positions = st.tuples(st.integers(0, 199), st.integers(0, 219))


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    st.tuples(positions, positions, positions, positions),
    st.sampled_from([(12, 9), (90, 160), (240, 120)]),
)
def test_points_anywhere_give_a_frame_or_a_refusal(places, size):
    try:
        front = ArtistFront(face(SMILE), dict(zip(MOUTH_POINTS, places, strict=True)), size)
    except InputError:
        assert np.hypot(*np.subtract(*places[:2])) < 8
    else:
        assert size_of(front.draw(built_in_clip("ɑ").pose)) == size
