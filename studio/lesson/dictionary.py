"""Edit the personal dictionary, and the entries that the open lesson has taken from one."""

from PySide6.QtGui import QUndoCommand

from core.languages.accent import AccentCode
from core.languages.personal import forget, personal_entries, remember
from core.languages.registry import accent_names
from core.languages.tokens import personal_key
from core.lesson.dictionary import entries_of, with_entry
from core.runtime.errors import InputError
from studio.context import AppContext
from studio.shell.controls import button, column, icon_button, label, row
from studio.shell.dialogs import Dialog
from studio.shell.fields import ComboBox, LineEdit
from studio.shell.rows import ListRow, RowList

_Entries = dict[str, str]


class _DictionaryCommand(QUndoCommand):
    def __init__(self, accent: AccentCode, before: _Entries) -> None:
        super().__init__("Change Dictionary")
        self._accent = accent
        self._before, self._after = before, dict(personal_entries(accent))

    def redo(self) -> None:
        self._restore(self._after)

    def undo(self) -> None:
        self._restore(self._before)

    def _restore(self, entries: _Entries) -> None:
        for word in {word for word, _ in self._before.items() ^ self._after.items()}:
            if word in entries:
                remember(word, entries[word], self._accent)
            elif word in personal_entries(self._accent):
                forget(word, self._accent)


def change_dictionary(context: AppContext, word: str, ipa: str | None, accent: AccentCode) -> None:
    """Set a word's pronunciation, or remove it if `ipa` is None, as an undoable step.

    The personal dictionary and the open lesson both change. Raises InputError for an entry that
    cannot be read."""
    before = dict(personal_entries(accent))
    if ipa is None:
        forget(word, accent)
    else:
        remember(word, ipa, accent)
    document, written = context.document, personal_entries(accent).get(personal_key(word))
    lesson = with_entry(document.lesson, word, written, accent)
    document.undo_stack.beginMacro("Change Dictionary")
    document.undo_stack.push(_DictionaryCommand(accent, before))
    document.edit("Change Dictionary", lesson)
    document.undo_stack.endMacro()


def _detail(personal: str | None, in_lesson: str | None) -> str:
    if in_lesson is None:
        return f"/{personal}/"
    if personal is None:
        return f"/{in_lesson}/ in this lesson only"
    if personal == in_lesson:
        return f"/{personal}/, saved with this lesson"
    return f"/{personal}/, but /{in_lesson}/ in this lesson"


class DictionaryDialog(Dialog):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context.window, "Personal dictionary")
        self._context = context
        self.accent = ComboBox(accent_names(), lambda _: self._refresh_entries())
        self.accent.set_value(context.document.lesson.speech.accent)
        self.entries = RowList("Entries", lines=1)
        self.entries.setMinimumSize(440, 220)
        self.entries.picked.connect(self._show_entry)
        self.entries.deleted.connect(self._remove)
        self.word, self.ipa = LineEdit("Word"), LineEdit("Pronunciation in IPA")
        self.add = button("Add", self._add, role="primary")
        self.add.setDefault(True)
        self.remove = icon_button("trash", "Remove the chosen word", self._remove)
        self.error = label(role="caution")
        self._refresh_entries()
        hint = label(
            "These words are said your way wherever you type them. A lesson keeps the ones that it "
            "uses, so it sounds the same on any computer. To have this lesson follow an entry, "
            "choose it and then Add.",
            "hint",
        )
        entry = row(self.word, self.ipa, self.add, self.remove)
        self.open_with(column(hint, self.accent, self.entries, entry, self.error))
        self.word.setFocus()

    def _refresh_entries(self) -> None:
        personal = personal_entries(self.accent.value)
        own = entries_of(self._context.document.lesson, self.accent.value)
        self._shown = own | personal
        rows = [
            ListRow(word, word, _detail(personal.get(word), own.get(word)), "book-a")
            for word in sorted(self._shown)
        ]
        self.entries.set_rows(rows, "")
        self.remove.setEnabled(False)
        self.error.hide()

    def _show_entry(self, word: str) -> None:
        self.word.set_value(word)
        self.ipa.set_value(self._shown[word])
        self.remove.setEnabled(True)

    def _change(self, word: str, ipa: str | None) -> None:
        try:
            change_dictionary(self._context, word, ipa, self.accent.value)
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
            return
        self._refresh_entries()
        self.word.clear()
        self.ipa.clear()
        self.word.setFocus()

    def _add(self) -> None:
        self._change(self.word.text().strip(), self.ipa.text().strip(" /[]"))

    def _remove(self) -> None:
        for word in self.entries.selected:
            self._change(word, None)
