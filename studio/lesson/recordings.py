"""Record or load a teacher's own voice, and exchange its timing with Praat."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.animation.timeline import Timeline
from core.lesson.editing import change_items, insert_items
from core.lesson.lesson import Item
from core.lesson.media import Media, read_recording
from core.media.audio import Audio
from core.pipeline.utterances import timeline_of
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.context import AppContext
from studio.drops import AUDIO_TYPES, TEXTGRID_SUFFIX, VIDEO_TYPES
from studio.lesson.editor import UtteranceEditor
from studio.playback.audio_output import load_qt_multimedia
from studio.playback.recorder import Microphone, RecordDialog
from studio.shell.controls import label
from studio.shell.file_dialogs import choose_file, choose_save_path

CAUTION = (
    "This shows the target sounds in the recording’s timing, not what the speaker’s tongue did."
)
_PADDING_SECONDS = 0.35  # Kept before and after the speech.

_Aligner = Callable[[Media], Timeline]


def _to_media(audio: Audio) -> Media:
    from core.lesson.lossless import lossless_sound

    return Media("Your recording.flac", lossless_sound(audio))


def _trim_to_speech(audio: Audio, align: _Aligner) -> Media:
    """Cut off the time that the user took to start speaking and to press Stop."""
    phones = align(_to_media(audio)).phones
    first, last = (
        round(time * audio.rate)
        for time in (phones[0].start - _PADDING_SECONDS, phones[-1].end + _PADDING_SECONDS)
    )
    return _to_media(Audio(audio.samples[max(first, 0) : last], audio.rate))


class RecordingActions:
    def __init__(self, context: AppContext, editor: UtteranceEditor) -> None:
        self._context, self._document, self._editor = context, context.document, editor
        self.caution = label(CAUTION, "remark", wrap=False)
        context.add_status(self.caution)
        self.refresh()
        context.document.changed.connect(self.refresh)
        context.actions.connect_handlers(
            {
                "record": lambda: context.import_jobs.submit(load_qt_multimedia, self._record),
                "load_recording": self._choose,
                "save_textgrid": self._save_textgrid,
            }
        )

    def refresh(self) -> None:
        item = self._document.item if self._document.selection.workspace == "lesson" else None
        self.caution.setVisible(bool(item and any(each.recording for each in item.utterances)))

    def load(self, path: Path) -> None:
        self._attach(lambda _: read_recording(path))

    def _choose(self) -> None:
        filters = {"Recordings and TextGrids": [*AUDIO_TYPES, *VIDEO_TYPES, TEXTGRID_SUFFIX]}
        if path := choose_file(self._context.window, "Load a recording", filters):
            self.load(path)

    def _record(self, has_sound: bool) -> None:
        if not has_sound:
            return
        self._context.player.pause()
        utterance = self._editor.utterance
        try:
            microphone = Microphone()
        except InputError as error:
            self._context.messages.error(str(error))
            return
        text = utterance.text if utterance else ""
        RecordDialog(
            self._context.window,
            microphone,
            text,
            lambda audio: self._attach(partial(_trim_to_speech, audio)),
        )

    def _attach(self, read: Callable[[_Aligner], Media]) -> None:
        """Read a recording and attach it to the current utterance, or else to a new item.

        It is aligned first, so that an unusable recording never enters the lesson."""
        lesson, current = self._document.lesson, self._document.item
        item = current if current and current.utterances else Item()
        field = "versus" if self._editor.utterance_index and item.versus else "said"

        def work(progress: Progress) -> Media:
            def align(media: Media) -> Timeline:
                progress.report("Matching the recording to the text", 0)
                utterance = replace(getattr(item, field), recording=media)
                return timeline_of(lesson, utterance, progress)

            align(media := read(align))
            return media

        def attach(media: Media) -> None:
            latest = self._document.lesson
            if item is not current:
                latest = insert_items(latest, [item], current.id if current else None)
            for each in latest.items:
                if each.id == item.id:
                    changed = {field: replace(getattr(each, field), recording=media)}
                    self._document.edit(
                        "Add Recording", change_items(latest, {item.id}, **changed), item=item.id
                    )

        self._context.import_jobs.submit(work, attach)

    def _save_textgrid(self) -> None:
        from core.speech.textgrid import write_textgrid

        utterance, timeline = self._editor.utterance, self._editor.timeline
        if utterance and timeline:
            path = choose_save_path(
                self._context.window,
                "Save the timing",
                "Praat TextGrid",
                TEXTGRID_SUFFIX,
                utterance.text,
            )
            if path:
                self._context.export_jobs.submit(
                    lambda _: write_textgrid(timeline, path),
                    lambda _: self._context.messages.inform(f"Saved {path.name}."),
                )
