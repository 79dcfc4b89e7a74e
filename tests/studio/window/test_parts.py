from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from core.lesson.assets import UserStyle
from core.lesson.media import Media
from core.media.picture import blank, encode_png, resize
from core.media.picture_reading import read_picture
from core.pipeline.styles import build_style, keypoints_of, layers_of, style_of
from core.render.label_motion import label_motion
from core.render.style import built_in_styles
from core.rigging.edits import Paint
from core.rigging.selection import Selection
from core.tract.curves import at_fractions, distances
from core.tract.mapping import Affine
from studio.style.parts.picking import colour_at
from studio.style.parts.underside import underside_of
from studio.style.phoneme_grid import PhonemeGrid


@pytest.fixture(autouse=True)
def no_check_of_every_sound(monkeypatch):
    monkeypatch.setattr(PhonemeGrid, "set_lesson", lambda *_: None)


@pytest.fixture
def parts(user):
    user.start_lesson()
    user.press("Ctrl+2")
    user.open_tab("Parts")
    return user.workspace.parts


def in_tongue(user):
    return style_of(user.lesson).keypoints.points["tongue_body"] + (-60, 90)


def colour(user, name, point):
    return style_of(user.lesson).layers.colours_at([name], point[None].round())[0].tolist()


def label_at(spot):
    return Paint(Selection.of_stroke(spot[None], 4), f"label {spot[0]:.0f}", "#00a000")


def stroke(user, *points):
    canvas = user.workspace.canvas
    user.drag(canvas, *(canvas.to_widget(point) for point in points))


def test_a_painted_mark_is_made_a_label_hidden_and_undone_step_by_step(user, parts):
    panel, canvas, spot = parts.panel, parts.canvas, in_tongue(user)
    flesh = colour(user, "tongue", spot)
    user.click(panel.modes["paint"])
    stroke(user, spot - 20, spot + 20)
    assert colour(user, "tongue", spot) == [255] * 4
    user.click(panel.modes["select"])
    user.click(canvas, canvas.to_widget(spot))
    user.click(panel.make_label)
    assert colour(user, parts.layer, spot) == [255] * 4
    assert colour(user, "tongue", spot) == pytest.approx(flesh, abs=16)
    user.click(panel.label_modes.buttons[2])
    assert style_of(user.lesson).label_modes == {parts.layer: "hide"}
    user.press("Esc", canvas)
    assert parts.layer == "tongue"
    for _ in range(3):
        user.press("Ctrl+Z")
    assert colour(user, "tongue", spot) == flesh and not style_of(user.lesson).layers.labels


def test_all_labels_are_set_at_once_and_a_labels_piece_goes_back_to_its_part(user, parts):
    panel, spots = parts.panel, [in_tongue(user), in_tongue(user) + (70, 0)]
    user.click(panel.modes["brush"])
    for spot in spots:
        parts.editor.change("Mark", edits=(*parts.editor.style.edits, label_at(spot)))
    user.wait_until_idle()
    user.click(panel.label_modes.buttons[0])
    assert list(style_of(user.lesson).label_modes.values()) == ["keep", "keep"]
    stroke(user, spots[0] - 2, spots[0] + 2)
    user.click(panel.move_to)
    user.click(panel.targets, panel.targets.actionGeometry(panel.targets.actions()[0]).center())
    assert colour(user, "tongue", spots[0]) == [0, 160, 0, 255]
    assert len(style_of(user.lesson).layers.labels) == 1


def test_the_edge_tool_finds_the_part_from_the_strokes_ends(user, parts):
    user.click_row(parts.panel.layers, "jaw")
    user.click(parts.panel.modes["edge"])
    stroke(user, in_tongue(user), in_tongue(user) + (20, 0))
    assert "edge of one part" in user.message and not parts.editor.style.edits
    tracing = style_of(user.lesson).tracing
    start, middle, end = at_fractions(tracing.place(tracing.anatomy.tongue), [0.3, 0.5, 0.7])
    stroke(user, start, end)
    assert parts.layer == "tongue" and colour(user, "tongue", middle + (-4, 4))[3] == 0


def test_a_thin_pale_line_on_grey_is_selected_by_its_hue_and_not_by_its_lightness():
    picture = blank((60, 60), (192, 192, 192))
    picture[20, :, :3], picture[21, :, :3], picture[40, :, :3] = (70, 110, 70), (150, 180, 150), 85
    mask = colour_at(picture, np.array([30.0, 21.0]), 3)
    assert mask[20:22].all() and not mask[40].any()


def test_marks_of_one_colour_are_selected_by_one_click_and_removed(user, parts):
    panel, spots = parts.panel, [in_tongue(user), in_tongue(user) + (70, 0)]
    flesh = colour(user, "tongue", spots[1])
    user.click(panel.modes["paint"])
    panel.colour.set_value("#00a000")
    for spot in spots:
        stroke(user, spot - 5, spot + 5)
    user.click(panel.modes["select"])
    user.click(panel.same_colour)
    user.click(parts.canvas, parts.canvas.to_widget(spots[0]))
    user.press("Delete", parts.canvas)
    assert colour(user, "tongue", spots[1]) == pytest.approx(flesh, abs=16)


def test_a_brushed_piece_moves_to_another_part_on_a_flipped_picture(user, parts):
    user.window.commands["flip"].trigger()
    user.wait_until_idle()
    chin = style_of(user.lesson).keypoints.points["chin"] - (6, 0)
    user.click(parts.panel.modes["brush"])
    stroke(user, chin - (0, 9), chin + (0, 9))
    user.click(parts.panel.move_to)
    menu = parts.panel.targets
    user.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    assert (colour(user, "lower_lip", chin)[3], parts.selection) == (255, None)


def test_the_canvas_hides_a_layer_and_scrubs_a_sound_without_changing_the_lesson(user, parts):
    lesson, layers, (x, y) = user.lesson, parts.panel.layers, in_tongue(user).astype(int)
    drawn = parts.canvas.picture
    row = layers.visualRect(layers.currentIndex())
    user.click(layers.viewport(), QPoint(15, row.center().y()))
    assert not np.array_equal(parts.canvas.picture[y, x], drawn[y, x])
    user.click(layers.viewport(), QPoint(15, row.center().y()))
    user.workspace.phoneme_grid.picked.emit("ɑ")
    user.wait_until_idle()
    assert cv2.absdiff(parts.canvas.picture, drawn).mean() > 1
    user.click(parts.sound_bar.drawn)
    assert np.array_equal(parts.canvas.picture, drawn) and user.lesson is lesson


def test_dragging_the_underside_reshapes_the_tongue_in_one_step(user, parts):
    user.click(parts.panel.modes["underside"])
    before = underside_of(style_of(user.lesson).tracing)
    user.drag_handle("underside 2", 8, -4)
    wanted = before[8] + np.array([8, -4]) / parts.canvas.scale
    after = underside_of(style_of(user.lesson).tracing)
    assert distances(wanted[None], after)[0] < 0.4 * distances(wanted[None], before)[0]
    user.press("Ctrl+Z")
    assert not user.workspace.editor.style.edits


def test_an_old_style_keeps_its_cut_from_the_first_correction_until_it_is_cut_again(user, tmp_path):
    drawn = build_style(UserStyle("textbook"))
    points = drawn.keypoints.moved(Affine.resizing(360 / len(drawn.picture)))
    doubts = replace(points, confidence={"chin": 0.1})
    old = UserStyle(
        "old", Media("a.png", encode_png(resize(drawn.picture, (360, 360)))), detected=doubts
    )
    user.start_lesson(style="old", styles=(old,))
    user.press("Ctrl+2")
    workspace, layers = user.workspace, layers_of(old)
    user.click_row(workspace.points.guide.points, "chin")
    user.click(workspace.points.accept)
    assert not workspace.points.accept.isVisible() and not workspace.cut_notice.isVisible()
    assert keypoints_of(workspace.editor.style).points["chin"] == pytest.approx(
        doubts.points["chin"]
    )
    user.drag_handle("chin", 0, 30)
    assert layers_of(workspace.editor.style) is layers
    assert "chin" in workspace.cut_notice.text.text()
    user.click(workspace.cut_notice.button)
    assert layers_of(workspace.editor.style) is not layers and not workspace.cut_notice.isVisible()
    user.press("Ctrl+Z")
    assert workspace.cut_notice.isVisible()

    user.answer_next_file_dialog(tmp_path / "layers")
    user.window.commands["export_layers"].trigger()
    user.wait_until_idle()
    assert cv2.absdiff(read_picture(tmp_path / "layers.psd"), layers.composite()).mean() < 0.1


def test_zooming_in_makes_the_brush_finer(user, parts):
    user.click(parts.panel.modes["paint"])
    spot = in_tongue(user)
    stroke(user, spot, spot + 9)
    parts.canvas.zoom_about_selected(2)
    stroke(user, spot, spot + 9)
    wide, fine = (edit.selection.radius for edit in parts.editor.style.edits)
    assert fine == pytest.approx(wide / 2, rel=0.02)


def test_paint_can_stay_inside_the_layer(user, parts):
    spot = in_tongue(user)
    above = spot - (0, 200)
    user.click(parts.panel.modes["paint"])
    user.click(parts.panel.inside)
    stroke(user, spot, above)
    assert colour(user, "tongue", spot) == [255] * 4 and colour(user, "tongue", above)[3] == 0


def test_another_style_opens_as_drawn_with_the_tongue_selected(user, parts):
    user.click_row(parts.panel.layers, "jaw")
    parts.sound_bar.choose("k")
    user.window.document.edit("Choose Style", replace(user.lesson, style=built_in_styles()[1]))
    user.wait_until_idle()
    assert (parts.layer, parts.sound_bar.amount) == ("tongue", 0)


def test_a_pointer_is_marked_aimed_given_a_part_and_reset(user, parts):
    def pointer():
        (found,) = label_motion(style_of(user.lesson), "label 1").pointers.values()
        return found

    points, canvas = style_of(user.lesson).keypoints.points, parts.canvas
    start, end = points["chin"] + (-120, 30), in_tongue(user)
    line = Paint(Selection.of_stroke(np.array([start, end]), 2), "label 1", "#00a000")
    parts.editor.change("Mark", edits=(line,))
    user.click(parts.panel.modes["pointer"])
    assert [handle.label for handle in canvas.overlay.handles] == ["Tongue"]
    stroke(user, start + (0, 150), end + (0, 150))
    assert "No label has a line" in user.message
    stroke(user, end + 0.12 * (start - end), start + 5)
    assert np.hypot(*(pointer().tip - start)) < 15
    user.press("Delete", canvas)
    stroke(user, pointer().tip, points["lower_lip"] + (0, 20))
    assert pointer().anchor.part == "lower_lip"
    user.choose(parts.panel.followed, "Nothing: it keeps still")
    assert pointer().anchor is None and len(parts.editor.style.pointers) == 1
    user.press("Delete", canvas)
    assert pointer().anchor.part == "tongue" and not parts.editor.style.pointers


@pytest.mark.parametrize("flipped", [False, True])
def test_a_label_is_dragged_and_nudged_while_its_pointer_keeps_its_tip(user, parts, flipped):
    def pointer():
        (found,) = label_motion(style_of(user.lesson), "label 1").pointers.values()
        return found

    ends = np.array([style_of(user.lesson).keypoints.points["chin"] + (-120, 30), in_tongue(user)])
    line = Paint(Selection.of_stroke(ends, 2), "label 1", "#00a000")
    parts.editor.change("Mark", edits=(line,), flipped=flipped)
    user.wait_until_idle()
    before, canvas = pointer(), parts.canvas
    user.click(canvas, canvas.to_widget((before.start + before.end) / 2))
    user.drag_handle("label", 20, 30)
    user.press("Down", canvas)
    assert pointer().start == pytest.approx(before.start + np.divide((20, 30), canvas.scale), abs=4)
    assert pointer().tip == pytest.approx(before.tip, abs=0.1) and pointer().anchor.part == "tongue"
    assert len(parts.editor.style.edits) == 2 and len(parts.editor.style.pointers) == 1
    assert canvas.overlay.polylines[0].points[1] == pytest.approx(before.tip, abs=0.1)


def test_labels_added_by_shift_click_leave_a_crossing_label_alone(user, parts):
    spot, canvas = in_tongue(user), parts.canvas
    crossing = Selection.of_stroke(np.array([spot - (0, 60), spot + (0, 60)]), 1)
    marks = Paint(crossing, "label across", "#00a000"), label_at(spot), label_at(spot + (70, 0))
    parts.editor.change("Mark", edits=marks)
    user.wait_until_idle()
    user.click(canvas, canvas.to_widget(spot))
    user.click(canvas, canvas.to_widget(spot + (70, 0)), Qt.KeyboardModifier.ShiftModifier)
    user.click(parts.panel.move_to)
    *others, labels = parts.panel.targets.actions()
    assert len(labels.menu().actions()) == 3 and not any("Label" in it.text() for it in others)
    parts.panel.targets.close()
    user.press("Delete", canvas)
    assert style_of(user.lesson).layers.labels == ("label across",)
    assert colour(user, "label across", spot)[3] == 255


@pytest.mark.parametrize("key", ["AltModifier", "ControlModifier"])
def test_either_modifier_picks_a_colour(user, parts, key):
    parts.editor.change("Mark", edits=(label_at(spot := in_tongue(user)),))
    user.click(parts.panel.modes["paint"])
    user.click(parts.canvas, parts.canvas.to_widget(spot), Qt.KeyboardModifier[key])
    assert parts.panel.colour.value == "#00a000"
