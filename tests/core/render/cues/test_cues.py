from functools import cache
from itertools import combinations

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QRectF

from core.animation.built_in import built_in_clip
from core.animation.cascade import cascade
from core.animation.timing import plan_timeline
from core.languages.en.inventory import LEARNER_ERRORS, SOUNDS
from core.languages.registry import inventory
from core.media.picture import blank, flatten
from core.pipeline.style_import import load_style
from core.render.cues.labels import paint_labels
from core.render.cues.overlay import cue_bounds, paint_cues
from core.render.cues.palate import paint_palate
from core.render.cues.palatogram import HALF_WIDTHS, ROWS, open_half_widths
from core.render.cues.vowel_chart import chart_place, paint_vowel_chart
from core.render.fonts import font
from core.render.options import DEFAULT_CUES
from core.render.qt import ensure_qt, open_painter
from core.render.rig_factory import build_rig
from core.render.style import built_in_styles
from core.tract.anatomy import reference_anatomy
from core.tract.head import Head
from core.tract.mapping import Affine
from core.tract.pose import Pose

REFERENCE = Head(reference_anatomy())
SIZE, SCALE, TEETH = (480, 540), 3.0, np.array([150, 200])
PLACE = Affine.zoom(SCALE, TEETH)
MIRROR = Affine(np.array([[-1.0, 0, SIZE[0]], [0, 1, 0]]))
CONSONANTS = [s.symbol for s in (*inventory("us"), *LEARNER_ERRORS) if not s.is_vowel]


@pytest.fixture(autouse=True, scope="module")
def application(qapp):
    ensure_qt()


@cache
def pose_and_clip(symbol, accent="us"):
    motion = cascade(plan_timeline(f"/{SOUNDS[symbol].printed}/", accent), 30)
    return motion.pose_at(motion.holds[0].key_times[0]), motion.holds[0].clip


def draw_cues(
    pose, clip, cues=DEFAULT_CUES, place=PLACE, time=0.3, dark=False, background=(0, 0, 0, 0)
):
    picture = blank(SIZE, background)
    with open_painter(picture) as painter:
        paint_cues(painter, REFERENCE.shape(pose).placed(place), pose, clip, time, cues, dark)
    return picture


def marked_points(symbol, *cues):
    """The millimetres of every pixel that these cues mark."""
    y, x = np.nonzero(draw_cues(*pose_and_clip(symbol), cues)[..., 3] > 100)
    return (np.column_stack([x, y]) - TEETH) / SCALE


@pytest.mark.parametrize(
    ("cue", "shown", "absent"),
    [("voicing", "zbmlɑ", "sphθ"), ("airflow", "smlɑh", "pdk"), ("friction", "sfθhɬ", "pmlwɑ"),
     ("pressure", "pdkʔ", "mnlsɑ"), ("lateral", "lɬ", "dnsɹ"), ("place", "psɹwjh", "iɑuɝ")],
)  # fmt: skip
def test_each_cue_marks_the_sounds_that_have_it(cue, shown, absent):
    assert all(len(marked_points(symbol, cue)) > 100 for symbol in shown)
    assert not any(len(marked_points(symbol, cue)) for symbol in absent)


def test_nothing_is_drawn_at_rest_or_with_every_cue_off():
    assert not draw_cues(built_in_clip("rest").pose, None).any()
    assert not any(draw_cues(*pose_and_clip(symbol), cues=()).any() for symbol in "zplm")


def test_the_ring_moves_back_with_the_place():
    places = [marked_points(symbol, "place").mean(axis=0)[0] for symbol in "pθsʃjk"]
    assert places == sorted(places)
    assert np.linalg.norm(marked_points("t", "place").mean(axis=0) - (12.5, -12)) < 4


def test_air_leaves_by_the_nose_for_nasals_and_by_the_mouth_otherwise():
    for symbol in "mnŋszɑlw":
        x, y = marked_points(symbol, "airflow").T
        assert (y < -30).any() == (symbol in "mnŋ")
        assert ((x < -12) & (y > -10)).any() == (symbol not in "mnŋ")


def test_pressure_is_behind_the_closure_and_the_puff_before_the_lips():
    assert (
        marked_points("k", "pressure")[:, 0].min() > 62
        and marked_points("t", "pressure")[:, 0].min() > 14
    )
    motion = cascade(plan_timeline("pin", "us"), 30)
    puff = draw_cues(motion.pose_at(motion.holds[0].until), None, ["pressure"])
    assert puff[:, : int(TEETH[0] - 12 * SCALE), 3].sum() == puff[..., 3].sum() > 0


def test_the_air_moves():
    assert not np.array_equal(
        draw_cues(*pose_and_clip("s"), time=0.3), draw_cues(*pose_and_clip("s"), time=0.333)
    )


@pytest.mark.parametrize("symbol", "zlmpw")
def test_a_mirrored_head_has_mirrored_cues(symbol):
    left, right = (
        draw_cues(*pose_and_clip(symbol), place=place) for place in (PLACE, PLACE.then(MIRROR))
    )
    assert np.abs(left[..., 3].astype(int) - right[:, ::-1, 3]).sum() < 0.05 * left[..., 3].sum()


@pytest.mark.filterwarnings("error")
def test_cues_stay_within_their_bounds():
    x0, y0, x1, y1 = cue_bounds(REFERENCE.shape(Pose()).placed(PLACE))
    motion = cascade(plan_timeline("/puʔhɑmwfɔɬsi/", "us"), 30)
    for time in np.arange(0.2, motion.duration - 0.2, 1 / 30):
        hold = motion.hold_at(time)
        picture = draw_cues(motion.pose_at(time), hold and hold.clip, time=time)
        picture[max(y0, 0) : y1, max(x0, 0) : x1] = 0
        assert not picture.any()


@pytest.mark.parametrize("grey", [0, 90, 160, 255])
@pytest.mark.parametrize("cue", sorted(DEFAULT_CUES))
def test_each_cue_stands_out_in_grey_on_any_background(cue, grey):
    symbol = "b" if cue == "pressure" else "ɮ"
    picture = draw_cues(
        *pose_and_clip(symbol), [cue], dark=grey < 100, background=(grey, grey, grey, 255)
    )
    contrast = np.abs(cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY).astype(int) - grey)
    assert np.count_nonzero(contrast > 60) > 60


@pytest.mark.parametrize("style", built_in_styles())
def test_any_two_consonants_differ_in_grey_at_480_pixels(style):
    rig, pictures = build_rig(load_style(style), (480, 480)), {}
    for symbol in CONSONANTS:
        pose, clip = pose_and_clip(symbol)
        picture = flatten(rig.draw(pose))
        with open_painter(picture) as painter:
            paint_cues(painter, rig.shape(pose), pose, clip, 0.0, DEFAULT_CUES, False)
        pictures[symbol] = cv2.cvtColor(picture, cv2.COLOR_BGRA2GRAY)
    changed = {
        pair: np.count_nonzero(cv2.absdiff(*map(pictures.get, pair)) > 48)
        for pair in combinations(CONSONANTS, 2)
    }
    assert min(changed.values()) > 150, min(changed, key=changed.get)


@pytest.mark.parametrize("place", [PLACE, PLACE.then(MIRROR)])
def test_labels_stay_in_the_view_and_point_at_the_moving_tongue(place):
    bounds, pictures = QRectF(60, 30, 380, 480), []
    for symbol in "tɑ":
        pictures.append(blank(SIZE))
        shape = REFERENCE.shape(pose_and_clip(symbol)[0]).placed(place)
        with open_painter(pictures[-1]) as painter:
            paint_labels(painter, shape, bounds, font(13), False)
        x, y = shape.points["tongue_tip"].astype(int)
        assert pictures[-1][y - 6 : y + 7, x - 7 : x + 8, 3].max() == 255
        assert pictures[-1][29:511, 59:441].sum() == pictures[-1].sum()
    assert np.array_equal(pictures[0][:110], pictures[1][:110]) and pictures[0][:110].any()


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_the_dot_lands_on_each_vowel(accent):
    for sound in inventory(accent):
        if sound.manner == "vowel":
            place = chart_place(pose_and_clip(sound.symbol, accent)[0], accent)
            assert place == pytest.approx((sound.backness, 1 - sound.height), abs=0.07)


def test_the_dot_is_drawn_where_the_vowel_is():
    def dot(symbol):
        picture = blank((250, 200), (255, 255, 255, 255))
        with open_painter(picture) as painter:
            paint_vowel_chart(
                painter, QRectF(0, 0, 250, 200), *pose_and_clip(symbol), "us", font(14), False
            )
        return np.argwhere(picture[..., 2].astype(int) - picture[..., 0] > 100).mean(axis=0)

    (high, front), (_, back), (low, _) = map(dot, "iuɑ")
    assert back > front + 100 and low > high + 100


def test_the_palate_shows_grooves_seals_and_open_sides():
    s, sh, th, t, lateral, lisp, k, a = (open_half_widths(pose_and_clip(x)[0]) for x in "sʃθtlɬkɑ")
    narrowest = [ROWS[(half / HALF_WIDTHS).argmin()] for half in (s, sh)]
    assert 0 < s.min() < 3.5 < sh.min() and narrowest[0] + 4 < narrowest[1]
    assert (th / HALF_WIDTHS).min() > 0.5
    molars, behind = (ROWS > 32) & (ROWS < 48), (ROWS > 40) & (ROWS < 48)
    assert all((HALF_WIDTHS - half)[molars].min() > 4 for half in (s, t))
    assert t.min() == lateral.min() == lisp.min() == 0
    assert all((HALF_WIDTHS - half)[behind].max() < 0.4 for half in (lateral, lisp))
    assert ROWS[k == 0].min() > 50 and (HALF_WIDTHS - a)[ROWS < 60].max() < 0.4


def test_the_palate_sends_air_down_the_middle_for_s_and_out_at_the_sides_for_a_lisp():
    def air(symbol):
        picture = blank((176, 220), (255, 255, 255, 255))
        with open_painter(picture) as painter:
            paint_palate(
                painter, QRectF(0, 0, 176, 220), pose_and_clip(symbol)[0], 0.3, font(12), False
            )
        return np.abs(np.nonzero(picture[..., 0].astype(int) - picture[..., 2] > 60)[1] - 88)

    assert air("s").max() < 16 and air("ɬ").max() > 60 and not len(air("t"))
