"""Commands warn of the faults of a user's own style, in the sounds that they show."""

from dataclasses import replace

import pytest

from core.animation.built_in import built_in_clip
from core.lesson.assets import Reshape, UserStyle
from core.lesson.files import STYLE_SUFFIX, save_lesson, save_style
from core.lesson.lesson import Appearance, Item, Lesson, SpeechSettings, Utterance
from core.pipeline.style_check import style_warnings
from core.render import sound_check
from studio.cli import main

LAZY_K = UserStyle("textbook", reshapes=(Reshape("k", 0, built_in_clip("ə").pose),))
LESSON = Lesson(
    speech=SpeechSettings(voice="none"),
    appearance=Appearance(view="side", size=(160, 120)),
    styles=(LAZY_K,),
)


def saying(*texts):
    return replace(
        LESSON, items=tuple(Item(Utterance(text), pattern=("normal",)) for text in texts)
    )


def test_an_export_warns_once_and_still_succeeds(tmp_path, capsys, qapp):
    save_lesson(saying("key", "cook"), project := tmp_path / "lesson.tonguetip")
    assert main(["export", str(project), "-o", str(tmp_path / "out.png")]) == 0
    assert capsys.readouterr().err.count("/k/ needs a full closure") == 1


@pytest.mark.parametrize("out", ["poses.png", "film.gif"])
def test_say_warns_in_any_format(tmp_path, capsys, qapp, out):
    save_style(LAZY_K, style := tmp_path / f"lazy{STYLE_SUFFIX}")
    options = ["--style", str(style), "--voice", "none", "--size", "160x120", "--view", "side"]
    assert main(["say", "key", *options, "-o", str(tmp_path / out)]) == 0
    assert "/k/ needs a full closure" in capsys.readouterr().err


@pytest.mark.parametrize(("texts", "count"), [(["tea"], 0), (["tea", "key"], 1), ([], 1)])
def test_only_the_sounds_that_are_shown_are_checked_or_else_all(texts, count):
    assert len(style_warnings(saying(*texts))) == count


def test_a_built_in_style_is_not_rendered_to_be_checked(monkeypatch):
    monkeypatch.delattr(sound_check, "check_sounds")
    assert style_warnings(replace(saying("key"), styles=())) == []
