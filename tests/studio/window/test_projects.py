import zipfile

import av
import pytest

from core.project.examples import examples
from core.project.files import open_lesson
from core.runtime.folders import data_folder
from studio import exporting
from studio.shell.colours import DARK, colours
from studio.shell.settings import recent_files


def test_only_the_first_launch_opens_an_example_and_the_layout_is_remembered(arrive):
    first = arrive()
    first.window.projects.begin(None)
    first.until(lambda: first.space.preview.picture is not None)
    assert first.lesson.title == examples()[0].title
    assert first.document.path is None and first.window.commands["play"].isEnabled()
    columns = first.space.items.parent()
    first.drag(columns.handle(1), (0, 50), (40, 50), steps=1)
    first.window.commands["dark"].trigger()
    width = first.space.items.width()
    assert first.window.close()

    second = arrive()
    second.window.projects.begin(None)
    second.settle()
    assert second.lesson.items == () and colours() is DARK
    assert second.space.items.width() == pytest.approx(width, abs=8)


def test_closing_asks_and_unsaved_work_is_autosaved_until_it_is_let_go(person):
    person.begin("one")
    person.type(person.space.script.lines[0], "two")
    person.until(lambda: list(data_folder().rglob("[!.]*.tonguetip")))
    person.window.close()
    person.answer("Cancel")
    assert person.window.isVisible()
    person.window.close()
    person.answer("Don’t Save")
    assert not person.window.isVisible()
    assert not list(data_folder().rglob("*.tonguetip"))


def test_a_damaged_or_newer_file_is_refused_and_the_open_lesson_stays(person, tmp_path):
    good, cut, newer = (tmp_path / f"{name}.tonguetip" for name in ("Unit 3.1", "cut", "newer"))
    person.begin("one")
    person.will_choose(tmp_path / "Unit 3.1")
    person.press("Ctrl+S")
    assert recent_files() == [good]
    cut.write_bytes(good.read_bytes()[:100])
    with zipfile.ZipFile(good) as old, zipfile.ZipFile(newer, "w") as new:
        (index,) = old.namelist()
        new.writestr(index, old.read(index).replace(b'"format":1', b'"format":99'))
    person.type(person.space.script.lines[0], "two")
    for path, cause in ((cut, "damaged"), (newer, "newer")):
        before = path.read_bytes()
        person.drop(path)
        assert cause in person.notice.replace(path.name, "") and path.read_bytes() == before
        assert (person.document.item.label, person.document.path) == ("two", good)

    person.drop(good)
    person.answer("Save")
    assert person.document.item.label == open_lesson(good).items[0].label == "two"


def test_an_export_reports_a_bad_item_and_writes_the_rest(person, tmp_path):
    person.begin("привет", "a")
    person.export(".mp4", tmp_path / "lesson", subtitles="SRT file")
    assert "привет" in person.notice and "Exported lesson.mp4" in person.notice
    assert (tmp_path / "lesson.srt").exists()
    with av.open(str(tmp_path / "lesson.mp4")) as video:
        assert video.streams.video[0].frames > 10


def test_an_export_shows_progress_and_its_cancel_leaves_no_file(person, tmp_path):
    person.begin(*["a long sentence to export"] * 300)
    lane, lesson, out = person.window.bench.exports, person.lesson, tmp_path / "lesson.mp4"
    exporting.run_export(
        person.window.bench,
        out,
        lambda progress: exporting.export_lesson(lesson, out, progress=progress),
    )
    meter = person.window.status.meters[lane]
    person.until(meter.isVisible)
    person.click(meter.stop)
    assert list(tmp_path.iterdir()) == [] and person.notice == "" and not meter.isVisible()
