import av

from core.lesson.lesson import SpeechSettings
from studio.shell.dialogs import ask


def test_the_window_asks_before_it_leaves_out_an_item_or_the_voice(user, tmp_path):
    user.start_lesson("привет", "a", speech=SpeechSettings())
    user.export(".mp4", tmp_path / "lesson", subtitles="SRT file")
    assert "привет" in user.dialog.informativeText()
    user.click_dialog_button("Export Without Them")
    assert "without the voice" in user.dialog.text() and not list(tmp_path.iterdir())
    user.click_dialog_button("Export Without Voice")
    assert "привет" in user.message and "Exported lesson.mp4" in user.message
    assert (tmp_path / "lesson.srt").exists() and user.lesson.speech.voice is None
    with av.open(str(tmp_path / "lesson.mp4")) as video:
        assert video.streams.video[0].frames > 10 and not video.streams.audio


def test_the_window_asks_before_it_replaces_a_file(user, tmp_path):
    mine, elsewhere = tmp_path / "01 a.mp4", tmp_path / "elsewhere"
    mine.write_text("mine")
    elsewhere.mkdir()
    user.start_lesson("a")
    user.export("folder", tmp_path)
    assert "01 a.mp4" in user.dialog.informativeText()
    user.answer_next_file_dialog(elsewhere)
    user.click_dialog_button("Save Elsewhere…")
    assert mine.read_text() == "mine" and (elsewhere / mine.name).exists()
    user.export("folder", tmp_path)
    user.click_dialog_button("Replace")
    assert mine.read_bytes() != b"mine"


def test_exporting_one_item_clears_no_clip_of_the_others(user, tmp_path):
    user.start_lesson("a", "b")
    user.export("folder", tmp_path)
    user.export("folder", tmp_path, scope="This item")
    assert sorted(path.name for path in tmp_path.glob("*.mp4")) == ["01 a.mp4", "02 b.mp4"]


def test_an_answer_is_acted_on_only_after_the_click_has_been_handled(user):
    answers = []
    ask(user.window, "Go on?", "", {"Yes": lambda: answers.append("yes"), "No": None})
    user.dialog.defaultButton().click()
    assert not answers
    user.wait_until(lambda: answers)
