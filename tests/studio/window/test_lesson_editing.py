import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication

from core.phonetics.personal import personal_entries
from core.project.lesson import PATTERNS


def labels(person):
    return [item.label for item in person.lesson.items]


def symbols(person):
    return [phone.symbol for phone in person.space.spot.timeline.phones]


def test_typing_into_an_empty_lesson_shows_the_word_and_is_undone_at_once(person):
    person.begin()
    assert person.space.empty.isVisible()
    person.type(person.space.script.lines[0], "thin")
    assert symbols(person) == ["θ", "ɪ", "n"]
    assert person.space.preview.picture is not None
    person.press("Ctrl+Z", person.space.script.lines[0])
    assert person.lesson.items == () and not person.window.isWindowModified()
    person.press("Ctrl+Shift+Z")
    assert labels(person) == ["thin"]


def test_unreadable_text_is_explained_and_a_guess_is_marked(person):
    person.begin("привет", "blorptastic")
    rows = person.space.items.list
    person.until(lambda: [row.tone for row in rows.rows] == ["danger", "warning"])
    assert "привет" in person.space.preview.message
    assert not person.window.commands["play"].isEnabled()
    person.click_row(rows, "blorptastic")
    assert person.space.word.guessed.isVisible()
    assert person.bar("Words", 0)[0].guessed


def test_a_word_takes_a_sound_from_the_chart_typed_ipa_and_the_dictionary(person):
    person.begin("think")
    word, line = person.space.word, person.space.script.lines[0]
    person.click(word.change)
    person.click(person.dialog.sounds["s"])
    assert symbols(person)[0] == "s"
    person.type(word.ipa, "fɪŋk")
    person.press("Return", word.ipa)
    person.focus(line)
    line.home(False)
    line.insert("I ")
    person.settle()
    assert symbols(person) == ["aɪ", "f", "ɪ", "ŋ", "k"]

    person.type(word.ipa, "f§ŋk")
    person.press("Return", word.ipa)
    assert "§" in person.notice and symbols(person)[2] == "ɪ"
    person.click(word.keep)
    person.click(word.reset)
    assert personal_entries("us") == {"think": "fɪŋk"} and symbols(person)[1] == "f"
    person.press("Ctrl+Z")
    person.press("Ctrl+Z")
    assert personal_entries("us") == {}


def test_the_keyboard_alone_moves_a_boundary_and_changes_a_sound(person):
    person.begin("top")
    timeline = person.space.timeline
    person.press("Right", timeline)
    before = person.space.spot.sound
    for _ in range(3):
        person.press("Shift+Left", timeline)
    assert np.isclose(person.space.spot.sound.end, before.end - 0.03)
    person.press("Return", timeline)
    person.press("Return", person.dialog.sounds["ɪ"])
    assert symbols(person) == ["t", "ɪ", "p"]


def test_a_pasted_list_is_arranged_and_changed_many_at_once(person):
    person.begin()
    QGuiApplication.clipboard().setText("one\ntwo\nthree")
    person.press("Ctrl+Shift+V", person.space.items.list)
    person.answer("Add to Lesson")
    rows = person.space.items.list
    person.click_row(rows, "two")
    person.click_row(rows, "three", Qt.KeyboardModifier.ShiftModifier)
    person.press("Alt+Shift+Up")
    assert labels(person) == ["two", "three", "one"]
    person.open_tab("Item")
    person.choose(person.space.item.pattern, "Full drill")
    drilled = [item.pattern == PATTERNS["Full drill"] for item in person.lesson.items]
    assert drilled == [True, True, False]
    person.press("Ctrl+D")
    assert labels(person) == ["two", "three", "two", "three", "one"]
    person.press("Delete", rows)
    assert labels(person) == ["two", "three", "three", "one"]


def test_settings_reach_the_preview_even_when_typed_and_not_entered(person):
    person.begin("car")
    vowel = person.bar("Sounds", 0, 1)[0]
    person.open_tab("Speech")
    person.type(person.space.speech.factors["stressed_vowel"].lineEdit(), "3")
    person.press("Ctrl+0", person.space.speech.factors["stressed_vowel"])
    longer = person.bar("Sounds", 0, 1)[0]
    assert longer.end - longer.start > 1.5 * (vowel.end - vowel.start)
    person.choose(person.space.speech.fields["accent"], "British")
    assert symbols(person) == ["k", "ɑː"]
    voiced = person.still(person.player.reel.stops[-1])
    person.open_tab("Look")
    person.click(person.space.look.cues["voicing"])
    assert not np.array_equal(person.still(person.player.time), voiced)


def test_a_comparison_is_typed_in_two_fields_and_each_half_can_be_edited(person):
    person.begin()
    person.press("Ctrl+Shift+Return", person.space.items.list)
    for line, text in zip(person.space.script.lines, ("ship", "sheep"), strict=True):
        person.type(line, text)
    assert person.space.preview.picture is not None
    person.click(person.space.parts.buttons[1])
    person.click(person.space.word.sounds.buttons[2])
    person.click(person.space.word.change)
    person.click(person.dialog.sounds["t"])
    item = person.document.item
    assert symbols(person) == ["ʃ", "i", "t"] and item.versus.edits and not item.said.edits


def test_the_chosen_item_stays_chosen_when_it_is_dragged_down_the_list(person):
    person.begin("one", "two", "three")
    rows, files = person.space.items.list, QMimeData()
    below_two = QPointF(rows.visualRect(rows.model().index(1)).bottomLeft())
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    rows.dropEvent(QDropEvent(below_two, Qt.DropAction.MoveAction, files, *buttons))
    assert labels(person) == ["two", "one", "three"] and person.document.item.label == "one"


def test_a_users_text_stays_text_in_a_tooltip(person):
    person.begin("<b>bold")
    tip = person.space.items.list.model().index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert "&lt;b&gt;bold" in tip
