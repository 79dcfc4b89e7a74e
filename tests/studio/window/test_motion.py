from dataclasses import replace

import numpy as np

from core.lesson.assets import UserStyle
from core.lesson.files import open_lesson, save_lesson
from core.lesson.lesson import Lesson
from core.lesson.media import read_media
from core.pipeline.clips import import_clip
from core.pipeline.styles import current_style, style_of
from core.training.motion import train


def compared_pictures(user):
    user.picture_at(0.3)
    return [view.picture for view in user.workspace.motion.comparison.views.values()]


def test_both_renderers_are_shown_and_a_click_chooses_one(user, drawing):
    user.start_lesson("key")
    user.press("Ctrl+2")
    user.drop(drawing[0])
    user.open_tab("Motion")
    tool, (layers, learned) = user.workspace.motion, compared_pictures(user)
    assert 0 < np.abs(layers.astype(int) - learned).mean() < 5
    assert tool.automatic.isChecked() and tool.comparison.buttons["layers"].isChecked()
    user.click(tool.comparison.buttons["learned"])
    assert style_of(user.lesson).is_learned and not tool.automatic.isChecked()
    assert np.array_equal(user.picture_at(0.3), compared_pictures(user)[1])
    user.press("Ctrl+Z")
    assert current_style(user.lesson).renderer == "auto"


def test_learning_can_be_cancelled_and_resumed_and_is_saved(user, scan, tmp_path, monkeypatch):
    config = train.FINE_TUNING
    short = replace(config, schedule=replace(config.schedule, steps=6), batch_size=1)
    monkeypatch.setattr(train, "FINE_TUNING", short)
    monkeypatch.setattr(train, "REPLAY_CLIPS", 1)
    monkeypatch.setattr("core.training.loop.LOG_EVERY", 1)
    user.start_lesson("key")
    user.press("Ctrl+2")
    user.open_tab("Motion")
    tool, before, steps = user.workspace.motion, compared_pictures(user)[1], []
    tool.loss_updated.connect(lambda curve: steps.append(curve[-1, 0]))
    tool.loss_updated.connect(lambda curve: len(steps) == 1 and tool.cancel.click())
    user.answer_next_file_dialog(scan)
    user.click(tool.learn)
    assert tool.learn.text() == "Resume Learning" and current_style(user.lesson).weights is None
    user.click(tool.learn)
    assert steps == [1, 2, 3, 4, 5, 6] == tool.plot.curve.xData.tolist()
    assert not np.array_equal(compared_pictures(user)[1], before)
    save_lesson(user.lesson, tmp_path / "mine.tonguetip")
    style = style_of(open_lesson(tmp_path / "mine.tonguetip"))
    assert style.is_learned and style.renderer.weights == current_style(user.lesson).weights.data


def test_still_pictures_are_nothing_to_learn_from(user, drawing):
    user.start_lesson("key", clips=(import_clip(drawing[0]),))
    user.press("Ctrl+2")
    user.open_tab("Motion")
    user.click(user.workspace.motion.learn)
    assert "no movement to learn" in user.message
    assert user.workspace.motion.learn.isEnabled()


def test_a_late_result_brings_back_no_style_that_was_removed_or_reset(user, drawing):
    user.start_lesson("key")
    user.press("Ctrl+2")
    editor, removed = user.workspace.editor, UserStyle("mine", read_media(drawing[0]))
    assert not editor.apply_result(removed, "Learn", renderer="auto") and not user.lesson.styles
    assert editor.apply_result(UserStyle("line", flipped=True), "Learn", renderer="auto")
    assert user.lesson.styles == (UserStyle("line", renderer="auto"),)
    assert user.lesson.style == "textbook"


def test_another_lesson_has_no_learning_to_resume(user):
    user.start_lesson("key")
    user.press("Ctrl+2")
    tool = user.workspace.motion
    tool.cancel.click()
    tool.jobs.idle.emit()
    assert tool.learn.text() == "Resume Learning"
    tool.document.load(Lesson())
    assert tool.learn.text() == "Learn from My Clips"
