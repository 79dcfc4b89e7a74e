import zipfile

import av
import pytest

from core.lesson.examples import examples
from core.lesson.files import open_lesson
from core.runtime.folders import data_folder
from studio import exporting
from studio.shell.colours import DARK, colours
from studio.shell.settings import recent_files


def test_only_the_first_launch_opens_an_example_and_the_layout_is_remembered(open_window):
    first = open_window()
    first.window.projects.start_up(None)
    first.wait_until(lambda: first.workspace.preview.picture is not None)
    assert first.lesson.title == examples()[0].title
    assert first.document.path is None and first.window.commands["play"].isEnabled()
    columns = first.workspace.items.parent()
    first.drag(columns.handle(1), (0, 50), (40, 50), steps=1)
    first.window.commands["dark"].trigger()
    width = first.workspace.items.width()
    assert first.window.close()

    second = open_window()
    second.window.projects.start_up(None)
    second.wait_until_idle()
    assert second.lesson.items == () and colours() is DARK
    assert second.workspace.items.width() == pytest.approx(width, abs=8)


def test_closing_asks_and_unsaved_work_is_autosaved_until_it_is_let_go(user):
    user.start_lesson("one")
    user.type(user.workspace.text_bar.lines[0], "two")
    user.wait_until(lambda: list(data_folder().rglob("[!.]*.tonguetip")))
    user.window.close()
    user.click_dialog_button("Cancel")
    assert user.window.isVisible()
    user.window.close()
    user.click_dialog_button("Don’t Save")
    assert not user.window.isVisible()
    assert not list(data_folder().rglob("*.tonguetip"))


def test_a_damaged_or_newer_file_is_refused_and_the_open_lesson_stays(user, tmp_path):
    good, cut, newer = (tmp_path / f"{name}.tonguetip" for name in ("Unit 3.1", "cut", "newer"))
    user.start_lesson("one")
    user.answer_next_file_dialog(tmp_path / "Unit 3.1")
    user.press("Ctrl+S")
    assert recent_files() == [good]
    cut.write_bytes(good.read_bytes()[:100])
    with zipfile.ZipFile(good) as old, zipfile.ZipFile(newer, "w") as new:
        (index,) = old.namelist()
        new.writestr(index, old.read(index).replace(b'"format":1', b'"format":99'))
    user.type(user.workspace.text_bar.lines[0], "two")
    for path, cause in ((cut, "damaged"), (newer, "newer")):
        before = path.read_bytes()
        user.drop(path)
        assert cause in user.message.replace(path.name, "") and path.read_bytes() == before
        assert (user.document.item.label, user.document.path) == ("two", good)

    user.drop(good)
    user.click_dialog_button("Save")
    assert user.document.item.label == open_lesson(good).items[0].label == "two"


def test_an_export_reports_a_bad_item_and_writes_the_rest(user, tmp_path):
    user.start_lesson("привет", "a")
    user.export(".mp4", tmp_path / "lesson", subtitles="SRT file")
    assert "привет" in user.message and "Exported lesson.mp4" in user.message
    assert (tmp_path / "lesson.srt").exists()
    with av.open(str(tmp_path / "lesson.mp4")) as video:
        assert video.streams.video[0].frames > 10


def test_an_export_shows_progress_and_its_cancel_leaves_no_file(user, tmp_path):
    user.start_lesson(*["a long sentence to export"] * 300)
    jobs, lesson, out = user.window.context.export_jobs, user.lesson, tmp_path / "lesson.mp4"
    exporting.run_export(
        user.window.context,
        out,
        lambda progress: exporting.export_lesson(lesson, out, progress=progress),
    )
    progress_bar = user.window.status.progress_bars[jobs]
    user.wait_until(progress_bar.isVisible)
    user.click(progress_bar.cancel_button)
    assert list(tmp_path.iterdir()) == [] and user.message == "" and not progress_bar.isVisible()
