from dataclasses import replace

import numpy as np
import pytest

from core.media.picture import write_png
from core.pipeline.styles import keypoints_of, style_of, to_shown
from core.render.front.view import FrontView
from core.runtime.errors import InputError
from core.tract.curves import nearest
from core.tract.pose import Pose
from studio.canvas.keypoints import KEYPOINT_TEXTS
from studio.style import actions


def distance(point, curve):
    return np.linalg.norm(nearest(point[None], curve)[0] - point)


def test_a_nudged_point_takes_its_contour_and_survives_crop_flip_and_detection(user, drawing):
    user.start_lesson()
    user.drop(drawing[0])
    workspace, canvas = user.workspace, user.workspace.canvas
    user.click_row(workspace.points.guide.points, "tongue_body")
    start = canvas.handle("tongue_body").position
    user.press("Shift+Down", canvas)
    user.press("Left", canvas)
    moved = keypoints_of(workspace.editor.style)
    assert moved.points["tongue_body"] == pytest.approx(start + np.array([-1, 10]))
    assert distance(moved.points["tongue_body"], moved.contours["tongue"]) < 0.5

    user.open_tab("Crop")
    user.drag_handle("1 0.5", -20, 0)
    for command in ("flip", "detect_picture"):
        user.window.commands[command].trigger()
        user.wait_until_idle()
    style, drawn = workspace.editor.style, style_of(user.lesson)
    assert drawn.picture.shape[1] < 410 and drawn.facing == "right"
    assert np.array_equal(keypoints_of(style).points["tongue_body"], moved.points["tongue_body"])
    user.open_tab("Points")
    assert canvas.handle("tongue_body").position == pytest.approx(
        to_shown(style, moved.points["tongue_body"])
    )


def test_where_detection_fails_the_guide_walks_to_a_picture_that_speaks(user, drawing, monkeypatch):
    def fail(style, progress):
        raise InputError("No mouth was found.")

    monkeypatch.setattr(actions, "detect_style", fail)
    user.start_lesson()
    user.drop(drawing[0])
    workspace = user.workspace
    assert "No mouth" in user.message and workspace.speech_preview.preview.picture is None
    for name, (label, _) in KEYPOINT_TEXTS.items():
        assert label.lower() in workspace.points.step.text()
        if name == "nose_tip":
            user.click(workspace.points.absent)
        else:
            user.click(workspace.canvas, workspace.canvas.to_widget(drawing[1][name]))
    assert not workspace.points.guided
    assert not np.array_equal(user.picture_at(0.0), user.picture_at(0.25))


def k_tongue_shapes(user):
    user.press("Ctrl+1")
    performance = user.workspace.preview_controller.preview.performance
    return [
        performance.pose(time).tongue for time, phone in performance.keys if phone.symbol == "k"
    ]


def test_a_reshaped_sound_is_flagged_and_as_a_variant_changes_one_place_only(user):
    user.start_lesson("cook")
    usual = k_tongue_shapes(user)
    user.press("Ctrl+2")
    workspace = user.workspace
    user.open_tab("Sounds")
    for handle in ("tongue 14", "tongue 19"):
        user.drag_handle(handle, 0, 22)
    assert "closure" in workspace.sounds.fault.text()
    user.wait_until(lambda: "/k/" in workspace.phoneme_grid.summary.text())
    assert [
        thumbnail.symbol for thumbnail in workspace.phoneme_grid.thumbnails if thumbnail.fault
    ] == ["k"]
    user.click(workspace.sounds.save)
    user.type(user.dialog.focusWidget(), "lazy")
    user.click_dialog_button("Save")
    assert np.allclose(k_tongue_shapes(user), usual)
    user.choose(user.workspace.word.variant, "lazy")
    first, last = np.abs(np.subtract(k_tongue_shapes(user), usual)).max(axis=(1, 2))
    assert first > 2 > last


def test_a_pose_keyed_on_one_frame_shows_in_the_lesson_and_stays_with_its_word(user):
    user.start_lesson("see")
    user.press("Ctrl+2")
    user.open_tab("Keys")
    canvas = user.workspace.canvas
    for _ in range(4):
        user.press(".", canvas)
    time = user.player.time
    jaw = user.workspace.keyframes.performance.pose(time).jaw
    user.drag_handle("chin", 0, 20)
    (key,) = user.document.item.said.keys
    assert key.pose.jaw > jaw + 3 and canvas.overlay.polylines
    user.press("Ctrl+1")
    assert user.workspace.preview_controller.preview.performance.pose(time).jaw == pytest.approx(
        key.pose.jaw, abs=0.1
    )
    line = user.workspace.text_bar.lines[0]
    line.home(False)
    line.insert("I ")
    assert user.document.item.said.keys == (replace(key, word=1),)


def test_a_folder_of_clips_loads_past_a_bad_one_and_is_trimmed_marked_and_reused(
    open_window, scan, tmp_path
):
    folder, user = tmp_path / "clips", open_window()
    folder.mkdir()
    (folder / "bad.mp4").write_bytes(b"not a video")
    (folder / "k.avi").write_bytes(scan.read_bytes())
    user.start_lesson()
    user.drop(folder)
    strip = user.workspace.strip
    assert "bad.mp4" in user.message and user.document.clip.symbol == "k"
    user.drag(strip, strip.pixel(0, "trim"), strip.pixel(2, "trim"))
    user.drag(strip, strip.pixel(strip.edges["marks"][3], "marks"), strip.pixel(7, "marks"))
    user.type(user.workspace.panel.name, "my k")
    clip = user.document.clip
    assert clip.trim == pytest.approx((0.08, 0.32)) and clip.marks.end == 7
    user.press("Delete", user.workspace.list)
    user.press("Ctrl+Z")
    assert user.workspace.canvas.picture is not None
    user.answer_next_file_dialog(tmp_path / "set")
    user.window.commands["export_clips"].trigger()
    user.wait_until_idle()

    other = open_window()
    other.start_lesson()
    other.drop(tmp_path / "set.tonguetip-clips")
    other.window.commands["clip_to_lesson"].trigger()
    other.press("Ctrl+1")
    assert (other.document.item.label, other.document.clip.marks) == ("my k", clip.marks)
    assert not np.array_equal(other.picture_at(0.0), other.picture_at(0.24))


def test_an_artists_face_takes_the_front_view_and_follows_its_points(user, tmp_path):
    write_png(FrontView("cartoon", (200, 200)).draw(Pose(lip_gap=0)), tmp_path / "face.png")
    user.start_lesson()
    user.press("Ctrl+2")
    user.open_tab("Face")
    user.drop(tmp_path / "face.png")
    before = user.picture_at(0.3)
    user.drag_handle("Left corner", -15, 0)
    assert user.lesson.appearance.face.mouth[0][0] < 76
    assert not np.array_equal(user.picture_at(0.3), before)


def test_a_recording_is_split_into_tracked_clips_in_one_undoable_step(user, scan):
    user.start_lesson()
    user.drop(scan)
    user.window.commands["split_clip"].trigger()
    user.wait_until_idle()
    whole, *sounds = user.lesson.clips
    assert sounds[0].name == "scan 1" and all(each.detected for each in sounds)
    user.press("Ctrl+Z")
    assert user.lesson.clips == (whole,)


def test_the_grid_does_not_show_one_styles_check_for_the_next(user):
    user.start_lesson()
    user.press("Ctrl+2")
    grid = user.workspace.phoneme_grid
    user.wait_until(lambda: grid.thumbnails)
    user.document.edit("Choose Style", replace(user.lesson, style="line"))
    user.wait_until(lambda: not grid.thumbnails, seconds=5)
    assert grid.summary.text() == "Checking every sound…"
