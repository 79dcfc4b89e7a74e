from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication


def labels(user):
    return [item.label for item in user.lesson.items]


def results(dialog):
    model = dialog.view.model()
    return [model.index(at, 0).data() for at in range(model.rowCount())]


def test_a_dropped_list_is_shown_and_corrected_before_it_is_added(user, tmp_path):
    user.start_lesson()
    (tmp_path / "list.csv").write_text("van,fan\nvest,best\nlock,rock\nblorf,\n", "utf-8")
    user.drop(tmp_path / "list.csv")
    dialog = user.dialog
    user.wait_until_idle()
    assert labels(user) == []
    assert [menu.value for menu in dialog.view.role_menus] == ["word", "versus"]
    assert results(dialog)[0].startswith("van vs fan")
    assert "not in the dictionary" in results(dialog)[3]
    assert dialog.next_doubt.text() == "1 doubtful row"
    user.choose(dialog.view.role_menus[1], "Note")
    user.click(dialog.header_box)
    assert results(dialog)[0] == "Header"
    user.click_dialog_button("Add to Lesson")
    assert labels(user) == ["vest", "lock", "blorf"]
    assert user.lesson.items[0].note == "best"


def test_a_pasted_list_with_no_column_of_words_cannot_be_added(user):
    user.start_lesson()
    QGuiApplication.clipboard().setText("knee - rodilla\nelbow - codo")
    user.press("Ctrl+Shift+V", user.workspace.items.list)
    dialog = user.dialog
    assert results(dialog)[1].startswith("elbow") and dialog.confirm.isEnabled()
    user.choose(dialog.view.role_menus[0], "Skip")
    assert not dialog.confirm.isEnabled()
    user.click_dialog_button("Cancel")
    assert labels(user) == []


def test_typing_vs_makes_a_comparison_in_one_undo_step(user):
    user.start_lesson("van")
    first, second = user.workspace.text_bar.lines
    user.type(first, "think vs s")
    user.press("Backspace", first)
    assert user.document.item.kind == "speech"
    user.type(first, "think vs sink")
    assert (user.document.item.kind, labels(user)) == ("comparison", ["think – sink"])
    assert first.text() == "think vs sink"
    user.press(Qt.Key.Key_Return, first)
    assert (first.text(), second.text(), second.isVisible()) == ("think", "sink", True)
    user.press("Ctrl+Z", first)
    assert (user.document.item.kind, labels(user)) == ("speech", ["van"])
