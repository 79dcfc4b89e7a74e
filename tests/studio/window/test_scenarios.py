"""A teacher's day, an artist's day, and a bad day."""

import errno
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

from core.media.picture import read_picture
from core.phonetics.notation import transcribe
from core.project.autosave import abandoned
from core.project.files import open_lesson, save_lesson
from core.runtime.folders import data_folder


def exported_frames(person, folder):
    folder.mkdir()
    person.export("folder", folder, each="PNG frames")
    return np.array([read_picture(path) for path in sorted(folder.rglob("*.png"))])


def texts_in(lesson):
    return [item.said.text for item in lesson.items]


def test_an_edited_sentence_exports_the_same_frames_after_saving_and_reopening(arrive, tmp_path):
    person = arrive()
    person.begin("")
    space, timeline = person.space, person.space.timeline

    def said():
        return [transcribe(word, "us") for word in space.spot.timeline.words]

    def drag_end_of(word, phone, pixels):
        edge = timeline.pixel(person.bar("Sounds", word, phone)[0].end, "Sounds")
        person.drag(timeline.viewport(), edge, (edge.x() + pixels, edge.y()))
        return person.bar("Sounds", word, phone)[0].end

    person.type(space.script.lines[0], "They record a record")
    _, verb, _, noun = said()
    assert noun.startswith("ˈ") and not verb.startswith("ˈ")
    plain = exported_frames(person, tmp_path / "plain")

    person.double_click(timeline.viewport(), person.bar("Syllables", 1, 0)[1])
    assert said()[1] == noun
    planned = person.bar("Sounds", 3, 1)[0].end
    dragged = drag_end_of(3, 1, -9)
    assert dragged < planned - 0.02
    assert drag_end_of(3, 1, 14) > planned
    person.press("Ctrl+Z")
    assert person.bar("Sounds", 3, 1)[0].end == dragged
    before = exported_frames(person, tmp_path / "before")
    person.will_choose(tmp_path / "record")
    person.press("Ctrl+S")
    assert not person.window.isWindowModified()

    later = arrive()
    later.will_choose(tmp_path / "record.tonguetip")
    later.press("Ctrl+O")
    assert len(before) > 30
    assert np.array_equal(before, exported_frames(later, tmp_path / "after"))
    assert not np.array_equal(before, plain)


def test_corrected_points_and_an_assigned_clip_change_what_is_shown(person, drawing, scan):
    person.begin("key")
    person.drop(drawing[0])
    found = person.space.easel.style.detected
    assert person.lesson.style == "head.png" and found
    for name, by in {"tongue_tip": (9, 9), "lower_lip": (8, 8), "uvula": (-12, -8)}.items():
        before = person.still(0.25)
        person.drag_handle(name, *by)
        assert not np.array_equal(person.still(0.25), before)
    style = person.space.easel.style
    assert set(style.corrected.points) == {"tongue_tip", "lower_lip", "uvula"}
    assert style.detected is found

    def key():
        person.press("Ctrl+1")
        k = person.player.reel.stops[0]
        return person.space.rehearsal.preview.performance.pose(k).tongue, person.still(k)

    built_in = key()
    person.drop(scan)
    strip, panel = person.space.strip, person.space.panel
    person.click(strip, strip.pixel(4, "frames"))
    person.click(panel.sound)
    person.click(person.dialog.sounds["k"])
    tracked = key()
    person.press("Ctrl+3")
    person.click(strip, strip.pixel(4, "frames"))
    person.drag_handle("tongue_tip", 12, 20)
    assert [each.frame for each in person.document.clip.corrections] == [4]
    corrected = key()

    for one, other in ((built_in, tracked), (tracked, corrected)):
        assert np.abs(one[0] - other[0]).max() > 1  # millimetres
        assert not np.array_equal(one[1], other[1])


DIES_WHILE_SAVING = """
import os, sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
application = QApplication([])
from conftest import Person
project, person = Path(sys.argv[1]), Person()
person.drop(project)
person.type(person.space.script.lines[0], "the rest")

def stall(descriptor, sync=os.fsync):
    if any(project.parent.glob(".*draft*")):
        print("saving", flush=True)
        time.sleep(60)
    sync(descriptor)

os.fsync = stall
person.press("Ctrl+S")
"""


def test_a_process_killed_while_saving_leaves_the_old_file_and_the_rest(arrive, tmp_path):
    first, project = arrive(), tmp_path / "lesson.tonguetip"
    first.begin("old")
    save_lesson(first.lesson, project)
    command = [sys.executable, "-c", DIES_WHILE_SAVING, str(project)]
    with subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"saving"
        child.kill()
    assert texts_in(open_lesson(project)) == ["old"]

    first.window.projects.begin(project)
    first.answer("Restore")
    assert texts_in(first.lesson) == ["the rest"]
    assert first.window.isWindowModified()
    first.press("Ctrl+S")
    assert texts_in(open_lesson(project)) == ["the rest"]
    assert abandoned() == ()


def test_a_save_to_a_full_disk_says_so_and_loses_nothing(person, tmp_path, monkeypatch):
    project = tmp_path / "lesson.tonguetip"
    person.begin("old")
    person.will_choose(project)
    person.press("Ctrl+S")
    person.type(person.space.script.lines[0], "the rest")

    def fill_up(archive, *details, write=zipfile.ZipFile.writestr):
        write(archive, *details)
        if Path(archive.filename).parent == tmp_path:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "writestr", fill_up)
    person.window.close()
    person.answer("Save")
    assert "No space left" in person.notice
    assert person.window.isVisible() and person.window.isWindowModified()
    assert list(tmp_path.iterdir()) == [project]
    assert texts_in(open_lesson(project)) == ["old"]
    (autosave,) = data_folder().rglob("*.tonguetip")
    assert texts_in(open_lesson(autosave)) == ["the rest"]
