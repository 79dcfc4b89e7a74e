"""Read every item in the background, so that the list shows its IPA, a guess, or a fault."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from core.animation.edits import Edits
from core.animation.timing import plan_timeline
from core.phonetics.notation import transcribe
from core.phonetics.words import Accent
from core.project.lesson import Item, Lesson, Utterance
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.shell.rows import Row
from studio.shell.worker import Lane

Query = tuple[str, Accent, Edits]
Finding = tuple[str, str]  # a line of detail and its tone

_ICONS = {
    "speech": "message-square",
    "comparison": "columns-2",
    "title": "heading",
    "clip": "clapperboard",
}
_SIGNS = {"danger": "circle-alert", "warning": "circle-question-mark"}
_BATCH = 24
_PAUSE_MS = 40  # between batches, and after a keystroke: the preview goes first


def _read(queries: list[Query], progress: Progress) -> dict[Query, Finding]:
    findings = {}
    for text, accent, edits in queries:
        try:
            words = plan_timeline(text, accent, edits=edits).words
        except InputError as error:
            findings[text, accent, edits] = (str(error), "danger")
        else:
            ipa = f"/{' '.join(transcribe(word, accent) for word in words)}/"
            guessed = any(word.guessed for word in words)
            findings[text, accent, edits] = (
                (f"guessed {ipa}", "warning") if guessed else (ipa, "muted")
            )
    return findings


class Survey(QObject):
    advanced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lane = Lane(self)
        self._found: dict[Query, Finding] = {}
        self._wanted: list[Query] = []
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._go_on)

    def rows(self, lesson: Lesson) -> list[Row]:
        self._wanted = []
        rows = [self._row(item, lesson.speech.accent) for item in lesson.items]
        if self._wanted:
            self._pause.start()
        return rows

    def forget(self) -> None:
        self._lane.cancel()
        self._found = {}

    def _row(self, item: Item, accent: Accent) -> Row:
        found = [self._finding(utterance, accent) for utterance in item.utterances]
        tones = {tone for _, tone in found}
        tone = next((each for each in _SIGNS if each in tones), "muted")
        detail = "  ".join(text for text, _ in found) if found else item.note or item.kind.title()
        title = item.label if item.label.strip(" –") else "New item"
        return Row(
            item.id, title, " ".join(detail.split()), _SIGNS.get(tone, _ICONS[item.kind]), tone
        )

    def _finding(self, utterance: Utterance, accent: Accent) -> Finding:
        if not utterance.text.strip():
            return utterance.recording.name if utterance.recording else "", "muted"
        query = (utterance.text, utterance.accent or accent, utterance.edits)
        if query not in self._found:
            self._wanted.append(query)
        return self._found.get(query, ("", "muted"))

    def _go_on(self) -> None:
        self._lane.follow(partial(_read, self._wanted[:_BATCH]), self._keep)

    def _keep(self, findings: dict[Query, Finding]) -> None:
        self._found |= findings
        self.advanced.emit()
