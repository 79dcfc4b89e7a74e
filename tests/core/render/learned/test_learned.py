from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.media.picture import resize
from core.pipeline.style_import import load_style
from core.render.layered import LayeredRig
from core.render.learned.rig import LearnedRig
from core.render.rig_factory import build_rig
from core.render.style import RendererSettings, Style
from core.render.transparency import without_page
from core.runtime.errors import InputError
from core.tract.driving_clip import DrivingClip, DrivingFrame
from core.tract.keypoints import Keypoints, Track
from tests.airway import check_airway

LEARNED = RendererSettings("learned", device="cpu")
pytestmark = pytest.mark.usefixtures("qapp")


def pose(symbol):
    return built_in_clip(symbol).pose


@cache
def flat(name="textbook", side=500, blur=0.0):
    style = load_style(name)
    scale = side / style.picture.shape[0]
    picture = resize(style.picture, (side, side))
    picture = cv2.GaussianBlur(picture, (0, 0), blur) if blur else picture
    return Style(picture, style.keypoints.moved(lambda at: (at + 0.5) * scale - 0.5), "left")


def error(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("symbol", ["p", "t", "k", "ɑ", "i", "s"])
def test_it_shows_each_sound_as_the_artist_s_own_layers_do(symbol):
    truth = build_rig(load_style("cartoon"), (400, 400))
    rig = build_rig(replace(load_style("cartoon"), renderer=LEARNED), (400, 400))
    picture, wanted = rig.draw(pose(symbol)), truth.draw(pose(symbol))
    assert error(picture, wanted) < 0.5 * error(rig.still, wanted)
    assert check_airway(picture, rig.shape(pose(symbol))).mouth_open == (symbol not in "ptk")


def test_detail_finer_than_the_networks_see_survives():
    style = flat(side=1600)
    picture = style.picture.copy()
    picture[::2, :, :3] //= 2
    rig = build_rig(replace(style, picture=picture, renderer=LEARNED))
    x, y = np.round(rig.shape(pose("i")).tongue[8:32].mean(axis=0) + (0, 90)).astype(int)
    inside = rig.draw(pose("i"))[y - 20 : y + 20, x - 20 : x + 20, 2].astype(int)
    assert np.abs(np.diff(inside, axis=0)).mean() > 30


def test_a_mirrored_picture_moves_as_its_mirror_image():
    style = replace(flat(blur=2.0), renderer=LEARNED)
    keypoints = style.keypoints.moved(lambda at: at * (-1, 1) + (499, 0))
    other = Style(style.picture[:, ::-1].copy(), keypoints, "right", renderer=LEARNED)
    drawn = build_rig(style).draw(pose("k"))
    assert error(build_rig(other).draw(pose("k"))[:, ::-1], drawn) < 0.2 * error(
        style.picture, drawn
    )


def test_a_corrected_point_steers_it():
    style = replace(flat(blur=2.0), renderer=LEARNED)
    lower = {"palate": style.keypoints.contours["palate"] + (0, 14)}
    moved = replace(style, keypoints=style.keypoints.overridden_by(Keypoints({}, lower)))
    x, y = np.round(build_rig(style).shape(pose("i")).tongue[14] + (0, 4)).astype(int)
    tongue, air = (build_rig(each).draw(pose("i"))[y, x].astype(int) for each in (style, moved))
    assert np.abs(tongue - air).max() > 40


def test_what_is_clear_stays_clear():
    rig = build_rig(replace(without_page(load_style("cartoon")), renderer=LEARNED), (300, 300))
    picture = rig.draw(pose("ɑ"))
    assert picture[-20, 5, 3] == 0 and (picture[..., :3] <= picture[..., 3:]).all()
    x, y = np.round(rig.shape(pose("ɑ")).points["chin"] - (12, 0)).astype(int)
    assert picture[y, x, 3] < 25


def test_auto_chooses_layers_for_drawings_and_the_learned_renderer_for_soft_pictures():
    soft = flat(blur=6.0)
    for style, kind in (
        (load_style("line"), LayeredRig),
        (flat("line"), LayeredRig),
        (flat("cartoon", 200), LayeredRig),
        (soft, LearnedRig),
        (replace(soft, own_layers=flat().layers), LayeredRig),
        (replace(soft, renderer=RendererSettings("layers")), LayeredRig),
    ):
        assert type(build_rig(style, (200, 200))) is kind


def test_another_model_s_weights_are_refused_by_name():
    with pytest.raises(InputError, match=r"mine\.safetensors is damaged"):
        build_rig(
            replace(flat(), renderer=RendererSettings("learned", b"nothing", "mine.safetensors"))
        )


def clip_of_k(name):
    """A head that says /k/, with its true points."""
    style, rig = flat(name), build_rig(flat(name))
    shape = rig.shape(pose("k"))
    moved = Keypoints(shape.points, {"tongue": shape.tongue, "palate": shape.roof[1:]}, time=0.1)
    frames = style.keypoints, replace(style.keypoints.overridden_by(moved), time=0.1)
    pictures = style.picture, rig.draw(pose("k"))
    return DrivingClip(Track(500, 500, "left", frames), lambda: pictures), pictures[1]


def test_a_clip_of_the_style_s_own_head_drives_it_directly():
    clip, wanted = clip_of_k("cartoon")
    rig = build_rig(replace(flat("cartoon"), renderer=LEARNED))
    followed = rig.draw(DrivingFrame(clip, 0.1).attach_to(pose("ɑ")))
    assert error(followed, wanted) < 0.4 * error(rig.draw(pose("ɑ")), wanted)


def test_a_clip_of_another_head_drives_it_by_the_pose():
    clip, _ = clip_of_k("cartoon")
    style = replace(flat("cartoon"), renderer=LEARNED)
    squat = tuple(frame.moved(lambda at: at * (1, 0.75)) for frame in clip.track.frames)
    clip = replace(clip, track=replace(clip.track, frames=squat))
    rig = build_rig(style)
    assert np.array_equal(
        rig.draw(DrivingFrame(clip, 0.1).attach_to(pose("ɑ"))), rig.draw(pose("ɑ"))
    )
