from dataclasses import replace

import numpy as np
import pytest

from core.media.picture import write_png
from core.project.styles import keypoints_of, style_of, to_shown
from core.render.front.view import FrontView
from core.runtime.errors import InputError
from core.tract.curves import nearest
from core.tract.pose import Pose
from studio.canvas.keypoints import PLACES
from studio.style import library


def distance(point, curve):
    return np.linalg.norm(nearest(point[None], curve)[0] - point)


def test_a_nudged_point_takes_its_contour_and_survives_crop_flip_and_detection(person, drawing):
    person.begin()
    person.drop(drawing[0])
    space, canvas = person.space, person.space.canvas
    person.click_row(space.points.guide.points, "tongue_body")
    start = canvas.handle("tongue_body").place
    person.press("Shift+Down", canvas)
    person.press("Left", canvas)
    moved = keypoints_of(space.easel.style)
    assert moved.points["tongue_body"] == pytest.approx(start + np.array([-1, 10]))
    assert distance(moved.points["tongue_body"], moved.contours["tongue"]) < 0.5

    person.open_tab("Crop")
    person.drag_handle("1 0.5", -20, 0)
    for command in ("flip", "detect_picture"):
        person.window.commands[command].trigger()
        person.settle()
    style, drawn = space.easel.style, style_of(person.lesson)
    assert drawn.picture.shape[1] < 410 and drawn.facing == "right"
    assert np.array_equal(keypoints_of(style).points["tongue_body"], moved.points["tongue_body"])
    person.open_tab("Points")
    assert canvas.handle("tongue_body").place == pytest.approx(
        to_shown(style, moved.points["tongue_body"])
    )


def test_where_detection_fails_the_guide_walks_to_a_picture_that_speaks(
    person, drawing, monkeypatch
):
    def fail(style, progress):
        raise InputError("No mouth was found.")

    monkeypatch.setattr(library, "detect_style", fail)
    person.begin()
    person.drop(drawing[0])
    space = person.space
    assert "No mouth" in person.notice and space.speaking.preview.picture is None
    for name, (label, _) in PLACES.items():
        assert label.lower() in space.points.step.text()
        if name == "nose_tip":
            person.click(space.points.absent)
        else:
            person.click(space.canvas, space.canvas.to_widget(drawing[1][name]))
    assert not space.points.walking
    assert not np.array_equal(person.still(0.0), person.still(0.25))


def test_a_brush_stroke_changes_a_parts_mask_and_can_be_undone(person):
    person.begin()
    person.press("Ctrl+2")
    canvas = person.space.canvas
    spot = canvas.handle("tongue_body").place + np.array([-90, 90])
    person.open_tab("Brush")
    x, y = spot.astype(int)
    tinted = canvas.picture[y, x].copy()
    person.click(person.space.repair.modes.buttons[1])
    person.drag(canvas, canvas.to_widget(spot - 20), canvas.to_widget(spot + 20))
    assert np.array_equal(canvas.picture[y, x], style_of(person.lesson).picture[y, x])
    person.press("Ctrl+Z")
    assert np.array_equal(canvas.picture[y, x], tinted)


def tongues(person):
    person.press("Ctrl+1")
    performance = person.space.rehearsal.preview.performance
    return [
        performance.pose(time).tongue for time, phone in performance.keys if phone.symbol == "k"
    ]


def test_a_reshaped_sound_is_flagged_and_as_a_variant_changes_one_place_only(person):
    person.begin("cook")
    usual = tongues(person)
    person.press("Ctrl+2")
    space = person.space
    person.open_tab("Sounds")
    for handle in ("tongue 14", "tongue 19"):
        person.drag_handle(handle, 0, 22)
    assert "closure" in space.sounds.fault.text()
    person.until(lambda: "/k/" in space.sheet.verdict.text())
    assert [cell.symbol for cell in space.sheet.cells if cell.fault] == ["k"]
    person.click(space.sounds.save)
    person.type(person.dialog.focusWidget(), "lazy")
    person.answer("Save")
    assert np.allclose(tongues(person), usual)
    person.choose(person.space.word.variant, "lazy")
    first, last = np.abs(np.subtract(tongues(person), usual)).max(axis=(1, 2))
    assert first > 2 > last


def test_a_pose_keyed_on_one_frame_shows_in_the_lesson_and_stays_with_its_word(person):
    person.begin("see")
    person.press("Ctrl+2")
    person.open_tab("Keys")
    canvas = person.space.canvas
    for _ in range(4):
        person.press(".", canvas)
    time = person.player.time
    jaw = person.space.frames.performance.pose(time).jaw
    person.drag_handle("chin", 0, 20)
    (key,) = person.document.item.said.keys
    assert key.pose.jaw > jaw + 3 and canvas.overlay.traces
    person.press("Ctrl+1")
    assert person.space.rehearsal.preview.performance.pose(time).jaw == pytest.approx(
        key.pose.jaw, abs=0.1
    )
    line = person.space.script.lines[0]
    line.home(False)
    line.insert("I ")
    assert person.document.item.said.keys == (replace(key, word=1),)


def test_a_folder_of_clips_loads_past_a_bad_one_and_is_trimmed_marked_and_reused(
    arrive, scan, tmp_path
):
    folder, person = tmp_path / "clips", arrive()
    folder.mkdir()
    (folder / "bad.mp4").write_bytes(b"not a video")
    (folder / "k.avi").write_bytes(scan.read_bytes())
    person.begin()
    person.drop(folder)
    strip = person.space.strip
    assert "bad.mp4" in person.notice and person.document.clip.symbol == "k"
    person.drag(strip, strip.pixel(0, "trim"), strip.pixel(2, "trim"))
    person.drag(strip, strip.pixel(strip.edges["marks"][3], "marks"), strip.pixel(7, "marks"))
    person.type(person.space.panel.name, "my k")
    clip = person.document.clip
    assert clip.trim == pytest.approx((0.08, 0.32)) and clip.marks.end == 7
    person.press("Delete", person.space.list)
    person.press("Ctrl+Z")
    assert person.space.canvas.picture is not None
    person.will_choose(tmp_path / "set")
    person.window.commands["export_clips"].trigger()
    person.settle()

    other = arrive()
    other.begin()
    other.drop(tmp_path / "set.tonguetip-clips")
    other.window.commands["clip_to_lesson"].trigger()
    other.press("Ctrl+1")
    assert (other.document.item.label, other.document.clip.marks) == ("my k", clip.marks)
    assert not np.array_equal(other.still(0.0), other.still(0.24))


def test_an_artists_face_takes_the_front_view_and_follows_its_points(person, tmp_path):
    write_png(FrontView("cartoon", (200, 200)).draw(Pose(lip_gap=0)), tmp_path / "face.png")
    person.begin()
    person.press("Ctrl+2")
    person.open_tab("Face")
    person.drop(tmp_path / "face.png")
    before = person.still(0.3)
    person.drag_handle("Left corner", -15, 0)
    assert person.lesson.appearance.face.mouth[0][0] < 76
    assert not np.array_equal(person.still(0.3), before)


def test_a_recording_is_split_into_tracked_clips_in_one_undoable_step(person, scan):
    person.begin()
    person.drop(scan)
    person.window.commands["split_clip"].trigger()
    person.settle()
    whole, *sounds = person.lesson.clips
    assert sounds[0].name == "scan 1" and all(each.detected for each in sounds)
    person.press("Ctrl+Z")
    assert person.lesson.clips == (whole,)
