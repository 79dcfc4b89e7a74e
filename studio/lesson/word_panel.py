"""The chosen word: its pronunciation, its stress and each of its sounds."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtWidgets import QWidget

from core.animation.built_in import variant_names
from core.animation.edits import (
    LONGEST,
    SHORTEST,
    Edits,
    choose_pronunciation,
    hold_phone,
    move_stress,
    replace_phone,
    reset_word,
)
from core.animation.timeline import Timeline
from core.phonetics.inventory import SOUNDS
from core.phonetics.notation import transcribe, write_ipa
from core.phonetics.words import Word
from core.project.lesson import VariantUse
from core.project.styles import current_style
from studio.bench import Bench
from studio.lesson.cursor import Cursor
from studio.lesson.dictionary import change_dictionary
from studio.shell.chips import Chips
from studio.shell.controls import PANEL_MARGINS, button, column, form, heading, label, pane, row
from studio.shell.fields import Choice, Line, Number
from studio.shell.ipa_chart import IpaChart


class WordPanel(QWidget):
    def __init__(self, bench: Bench, cursor: Cursor) -> None:
        super().__init__()
        self._bench, self._cursor = bench, cursor
        self._empty = label("", "hint")
        self.title = label(role="title")
        self.guessed = label(
            "No dictionary holds this word, so its sounds are a guess. Check them.", "caution"
        )
        self.ipa = Line("Pronunciation in IPA")
        self.ipa.editingFinished.connect(self._typed)
        self.readings = Chips(
            lambda n: self._pronounce(self._word.others[n]), tip="Use this reading"
        )
        self._or = pane(column(label("Also said", "hint"), self.readings, spacing=4))
        self.syllables = Chips(self._stress, tip="Put the main stress on this syllable")
        self._stressed = pane(column(heading("Stress"), self.syllables))
        self.sounds = Chips(self._choose, "sound", "Choose this sound; click again to change it")
        self.change = button("Change Sound…", self.open_chart, "grid-3x3")
        self.length = Number(SHORTEST * 1000, LONGEST * 1000, 10, self._lengthen, " ms")
        self.variant = Choice({}, self._use_variant)
        self._facts = form({"Length": self.length, "Variant": self.variant})
        self.keep = button("Remember", self._remember, "book-plus")
        self.keep.setToolTip("Say the word this way in every lesson on this computer")
        self.reset = button("Reset", self._reset, "rotate-ccw")
        self.reset.setToolTip("Undo every change to this word")
        self._body = pane(
            column(
                *(self.title, self.guessed, heading("Pronunciation"), self.ipa, self._or),
                *(self._stressed, heading("Sounds"), self.sounds, self._facts, self.change),
                *(heading("This word"), row(self.keep, self.reset)),
            )
        )
        self.setLayout(column(self._empty, self._body, None, margins=PANEL_MARGINS))
        cursor.moved.connect(self.refresh)

    @property
    def _word(self) -> Word:
        assert self._cursor.timeline
        return self._cursor.timeline.words[self._cursor.word]

    def refresh(self) -> None:
        cursor, timeline, utterance = self._cursor, self._cursor.timeline, self._cursor.utterance
        self._empty.setVisible(not (timeline and utterance))
        self._body.setVisible(bool(timeline and utterance))
        if not (timeline and utterance):
            self._empty.setText("A word’s pronunciation, stress and sounds can be changed here.")
            return
        word, accent = self._word, timeline.accent
        phone = word.phones[cursor.phone]
        syllables = [tuple(own) for _, own in groupby(word.phones, lambda each: each.syllable)]
        self.title.setText(word.text[:40])
        self.guessed.setVisible(word.guessed)
        if not (self.ipa.hasFocus() and self.ipa.isModified()):
            self.ipa.put(transcribe(word, accent))
        self.readings.put(word.others)
        self._or.setVisible(bool(word.others))
        main = next((n for n, own in enumerate(syllables) if own[0].stress == 1), -1)
        self.syllables.put([write_ipa(own, accent).lstrip("ˈˌ") for own in syllables], main)
        self._stressed.setVisible(len(syllables) > 1 or main < 0)
        self.sounds.put([SOUNDS[each.symbol].printed for each in word.phones], cursor.phone)
        self.length.put((phone.end - phone.start) * 1000)
        reshapes = current_style(self._bench.document.lesson).reshapes
        own = (each.variant for each in reshapes if each.symbol == phone.symbol and each.variant)
        names = (*variant_names(phone.symbol), *own)
        self.variant.offer({"": "As in the lesson"} | {name: name for name in names})
        self.variant.put(next((use.name for use in utterance.variants if self._is_here(use)), ""))
        self._facts.setRowVisible(self.variant, self.variant.count() > 1)
        self.keep.setEnabled(not word.typed)
        changes = (utterance.edits, utterance.variants, utterance.keys)
        self.reset.setEnabled(any(one.word == cursor.word for each in changes for one in each))

    def open_chart(self) -> None:
        if timeline := self._cursor.timeline:
            at, symbol = self._cursor.phone, self._word.phones[self._cursor.phone].symbol
            IpaChart(
                self,
                f"Change /{SOUNDS[symbol].printed}/ in “{self._word.text}”",
                timeline.accent,
                symbol,
                lambda new: self._edit("Change Sound", replace_phone, at, new),
            )

    def _edit(self, name: str, change: Callable[..., Edits], *details: object) -> None:
        def changed(edits: Edits, timeline: Timeline) -> Edits:
            return change(edits, timeline, self._cursor.word, *details)

        self._cursor.edit(name, changed)

    def _typed(self) -> None:
        if self.ipa.isModified() and self._cursor.timeline:
            self.ipa.setModified(False)
            self._pronounce(self.ipa.text().strip(" /[]"))

    def _pronounce(self, ipa: str) -> None:
        self._edit("Change Pronunciation", choose_pronunciation, ipa)

    def _stress(self, syllable: int) -> None:
        self._edit("Move Stress", move_stress, syllable)

    def _lengthen(self, milliseconds: float) -> None:
        self._edit("Change Length", hold_phone, self._cursor.phone, milliseconds / 1000)

    def _choose(self, phone: int) -> None:
        if phone == self._cursor.phone:
            self.open_chart()
        self._cursor.select(self._cursor.word, phone)
        self._cursor.show_sound()

    def _is_here(self, use: VariantUse) -> bool:
        return (use.word, use.text, use.phone) == (
            self._cursor.word,
            self._word.text,
            self._cursor.phone,
        )

    def _use_variant(self, name: str) -> None:
        cursor = self._cursor
        assert cursor.utterance
        uses = [use for use in cursor.utterance.variants if not self._is_here(use)]
        uses += [VariantUse(cursor.word, self._word.text, cursor.phone, name)] if name else []
        cursor.change("Use Variant", variants=tuple(uses))

    def _reset(self) -> None:
        word, utterance = self._cursor.word, self._cursor.utterance
        assert utterance
        self._cursor.change(
            "Reset Word",
            edits=reset_word(utterance.edits, word),
            variants=tuple(use for use in utterance.variants if use.word != word),
            keys=tuple(key for key in utterance.keys if key.word != word),
        )

    def _remember(self) -> None:
        assert self._cursor.timeline
        word, accent = self._word, self._cursor.timeline.accent
        ipa = transcribe(word, accent)
        change_dictionary(self._bench, word.text, ipa, accent)
        self._bench.notice.news(f"“{word.text}” is now /{ipa}/ in your personal dictionary.")
