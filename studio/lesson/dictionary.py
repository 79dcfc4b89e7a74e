"""Edit the personal dictionary, whose pronunciations apply to every lesson on this computer."""

from PySide6.QtGui import QUndoCommand

from core.languages.accent import AccentCode
from core.languages.personal import forget, personal_entries, remember
from core.languages.registry import accent_names
from core.runtime.errors import InputError
from studio.context import AppContext
from studio.document import Document
from studio.shell.controls import button, column, icon_button, label, row
from studio.shell.dialogs import Dialog
from studio.shell.fields import ComboBox, LineEdit
from studio.shell.rows import ListRow, RowList

_Entries = dict[str, str]


class _DictionaryCommand(QUndoCommand):
    def __init__(self, document: Document, accent: AccentCode, before: _Entries) -> None:
        super().__init__("Change Dictionary")
        self._document, self._accent = document, accent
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
        self._document.dictionary_changed.emit()
        self._document.changed.emit()


def change_dictionary(context: AppContext, word: str, ipa: str | None, accent: AccentCode) -> None:
    """Set a word's pronunciation, or remove it if `ipa` is None, as an undoable step.

    Raises InputError for an entry that cannot be read."""
    before = dict(personal_entries(accent))
    if ipa is None:
        forget(word, accent)
    else:
        remember(word, ipa, accent)
    context.document.undo_stack.push(_DictionaryCommand(context.document, accent, before))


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
        hint = label("These words are said your way in every lesson on this computer.", "hint")
        entry = row(self.word, self.ipa, self.add, self.remove)
        self.open_with(column(hint, self.accent, self.entries, entry, self.error))
        self.word.setFocus()

    def _refresh_entries(self) -> None:
        entries = sorted(personal_entries(self.accent.value).items())
        self.entries.set_rows(
            [ListRow(word, word, f"/{ipa}/", "book-a") for word, ipa in entries], ""
        )
        self.remove.setEnabled(False)
        self.error.hide()

    def _show_entry(self, word: str) -> None:
        self.word.set_value(word)
        self.ipa.set_value(personal_entries(self.accent.value)[word])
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
