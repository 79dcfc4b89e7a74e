from dataclasses import replace

import msgspec
import numpy as np
import pytest
from psd_tools import PSDImage

from core.animation.built_in import built_in_clip
from core.lesson.assets import CropBox, UserStyle
from core.lesson.files import open_lesson, open_style, save_style
from core.lesson.lesson import Lesson
from core.lesson.media import Media, read_media
from core.lesson.upgrades import upgrade
from core.media.picture import encode_png, resize
from core.media.psd_writing import read_notes, write_psd
from core.pipeline.layered_export import write_layers
from core.pipeline.sharing import save_copy_to_share
from core.pipeline.style_import import import_style
from core.pipeline.style_layers import points_off_cut
from core.pipeline.styles import build_style, keypoints_of, layers_of, with_cut, with_notes
from core.render.rig_factory import build_rig
from core.rigging import proposal
from core.rigging.edits import Edit, Paint
from core.rigging.selection import Selection, as_path
from core.tract.keypoints import Keypoints
from core.tract.mapping import Affine

SIZE = 360


@pytest.fixture(scope="module")
def flat(qapp):
    drawn = build_style(UserStyle("textbook"))
    keypoints = drawn.keypoints.moved(Affine.resizing(SIZE / len(drawn.picture)))
    picture = Media("head.png", encode_png(resize(drawn.picture, (SIZE, SIZE))))
    return with_cut(UserStyle("head.png", picture, detected=keypoints))


@pytest.fixture
def no_cutting(flat, monkeypatch):
    monkeypatch.delattr(proposal, "propose_layers")


def frames(style):
    rig = build_rig(build_style(style), (240, 240))
    return np.array([rig.draw(built_in_clip(symbol).pose) for symbol in "kmɑ"])


def moved(style, name, shift):
    return replace(style, corrected=Keypoints({name: keypoints_of(style).points[name] + shift}, {}))


def green_spot(style, radius=5):
    centre = keypoints_of(style).points["tongue_body"] + (0, 6 * radius)
    return Paint(Selection((as_path([centre]),), radius, False), "tongue", "#00ff00"), centre


def test_stored_layers_outlast_saving_points_crop_and_flip(flat, no_cutting, tmp_path):
    save_style(flat, tmp_path / "a")
    opened = open_style(tmp_path / "a")
    assert np.array_equal(frames(opened), frames(flat))
    changed = replace(moved(opened, "chin", 3), crop=CropBox(4, 6, 340, 350), flipped=True)
    tongue = layers_of(flat).composite(["tongue"])[6:356, 4:344][:, ::-1]
    assert np.array_equal(build_style(changed).layers.composite(["tongue"]), tongue)


def test_a_copy_to_share_moves_the_same_with_no_layer_outside_its_crop(flat, no_cutting, tmp_path):
    style = replace(flat, edits=(green_spot(flat)[0],), crop=CropBox(20, 30, 320, 320))
    save_copy_to_share(Lesson(style=style.name, styles=(style,)), tmp_path / "a")
    (shared,) = open_lesson(tmp_path / "a").styles
    assert np.array_equal(frames(shared), frames(style)) and not shared.edits
    pixels = layers_of(shared).composite()
    pixels[30:350, 20:340] = 0
    assert not pixels.any()


def test_a_damaged_layer_is_cut_again(flat):
    first, *rest = flat.cut.layers
    cut = replace(flat.cut, layers=(replace(first, picture=Media("air.png", b"")), *rest))
    assert np.array_equal(frames(replace(flat, cut=cut)), frames(flat))


def test_only_a_point_moved_far_is_said_not_to_fit_the_cut(flat):
    for shift, expected in ((3, ()), (30, ("uvula",))):
        assert (
            points_off_cut(flat.cut, keypoints_of(moved(flat, "uvula", shift)), "left") == expected
        )


def test_an_edit_of_a_vector_drawing_holds_at_any_size(qapp):
    spot, centre = green_spot(UserStyle("textbook"), 12)
    stack = build_style(UserStyle("textbook", edits=(spot,))).redraw(1.5)
    assert stack.colours_at(["tongue"], 1.5 * centre[None]).tolist() == [[0, 255, 0, 255]]


def test_the_layers_as_a_psd_give_the_same_frames_even_when_saved_again(flat, no_cutting, tmp_path):
    style = replace(flat, edits=(green_spot(flat)[0],), crop=CropBox(4, 6, 340, 350), flipped=True)
    write_layers(style, path := tmp_path / "layers.psd")
    document = PSDImage.open(path)
    for layer in document:
        layer.name = (
            layer.name.replace("_", " ").title() if "label" not in layer.name else layer.name
        )
    document.save(again := tmp_path / "again.psd")
    for each in (path, again):
        assert np.array_equal(frames(import_style(each)), frames(style))


def test_noted_points_follow_a_resize_and_are_dropped_after_mirroring(flat, tmp_path):
    write_layers(flat, path := tmp_path / "layers.psd")
    stack, notes = layers_of(flat), read_notes(path.read_bytes())

    def noted(change):
        write_psd(
            {name: change(stack.composite([name])) for name in stack.names}, path, notes=notes
        )
        return with_notes(UserStyle("a", read_media(path))).detected

    chin = noted(lambda layer: resize(layer, (180, 180))).points["chin"]
    assert chin == pytest.approx(flat.detected.points["chin"] / 2, abs=0.5)
    assert noted(lambda layer: layer[:, ::-1].copy()) is None


def test_the_strokes_of_a_released_format_keep_their_meaning(flat):
    def with_stroke(part, mode, point):
        stroke = {"part": part, "mode": mode, "radius": 6, "points": [point.tolist()]}
        upgrade(2, "style", content := {"strokes": [stroke | {"colour": "lime"}], "reshapes": []})
        stack = layers_of(replace(flat, edits=msgspec.convert(content["edits"], tuple[Edit, ...])))
        return lambda name: stack.colours_at([name], point[None] + (0, 1))[0].tolist()

    chin = flat.detected.points["chin"] + (2, 0)
    still, added = with_stroke("jaw", "erase", chin), with_stroke("lower_lip", "add", chin)
    assert still("head")[3] == added("lower_lip")[3] == 255
    assert still("jaw")[3] == added("jaw")[3] == 0
    assert with_stroke("tongue", "fill", green_spot(flat)[1])("air") == [0, 255, 0, 255]
