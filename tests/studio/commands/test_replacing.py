from dataclasses import replace
from pathlib import Path

import pytest

from core.lesson.files import save_lesson
from core.lesson.lesson import Appearance, Item, Lesson, SpeechSettings, Utterance
from core.media.picture import blank, write_png
from studio.cli import main

LESSON = Lesson(
    speech=SpeechSettings(voice="none"), appearance=Appearance(view="side", size=(96, 96), fps=2)
)
SAY = "--voice none --size 96x96 --view side --fps 4"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)


def save(*texts):
    items = tuple(Item(Utterance(text), pattern=("normal",)) for text in texts)
    save_lesson(replace(LESSON, items=items), Path("a.tonguetip"))


def run(line):
    return main(line.split())


def names(folder):
    return sorted(path.name for path in Path(folder).glob("[!.]*"))


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("export a.tonguetip -o clips/ --names {text}", "clips/think.mp4"),
        ("export a.tonguetip -o clips/ --each png", "clips/01 think/tonguetip-000000.png"),
        ("export a.tonguetip -o a.mp4 --subtitles srt", "a.srt"),
        (f"say think {SAY} -o clips/", "clips/tonguetip-000001.png"),
    ],
)
def test_an_export_replaces_its_own_files_but_not_a_corrected_one(capsys, line, name):
    save("think")
    assert run(line) == run(line) == 0
    Path(name).write_text("mine")
    assert run(line) == 2
    sentence = capsys.readouterr().err.splitlines()[-1]
    assert Path(name).name in sentence and "--replace" in sentence
    assert Path(name).read_text() == "mine"
    assert run(f"{line} --replace") == 0 and Path(name).read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("export a.tonguetip -o clips/ --phonemes --names {ipa}", "p.mp4"),
        ("detect a.png -o a.json --split clips", "a-01.mp4"),
        ("transfer line a.png -o clips/", "tonguetip-000000.png"),
        ("lipsync a.png a.wav -o clips/", "tonguetip-000900.png"),
    ],
)
def test_a_file_in_the_way_is_named_before_any_slow_work(capsys, line, name):
    save("think")
    write_png(blank((50, 50)), Path("a.png"))  # any work on it would end in another message
    Path("clips").mkdir()
    Path("clips", name).write_text("mine")
    assert run(line) == 2
    assert f'"{name}"' in capsys.readouterr().err
    assert names(".") == ["a.png", "a.tonguetip", "clips"] and names("clips") == [name]


def test_a_new_lesson_that_lacks_one_of_its_clips_has_status_3(capsys):
    Path("own").mkdir()
    Path("own", "P.mp4").write_text("not a video")
    assert run("new a.tonguetip --clips own") == 3
    assert "P.mp4" in capsys.readouterr().err and Path("a.tonguetip").exists()


def test_stale_clips_go_but_another_format_and_a_left_out_item_keep_theirs():
    save("a", "b", "c")
    line = "export a.tonguetip -o clips/ --names {number}"
    assert run(line) == run(f"{line} --each gif") == 0
    save("a", "привет")
    assert run(line) == 3
    assert names("clips") == ["01.gif", "01.mp4", "02.gif", "02.mp4", "03.gif"]
