"""A teacher's own voice: record it or load it, and exchange its timing with Praat."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from core.animation.timeline import Timeline
from core.media.audio import Audio, write_wav
from core.project.arranging import change_items, insert_items
from core.project.lesson import Item
from core.project.media import Media, read_media
from core.project.speaking import timeline_of
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from studio.bench import Bench
from studio.drops import SOUNDS, TEXTGRID, VIDEOS
from studio.lesson.cursor import Cursor
from studio.playback.recorder import Microphone, Recorder
from studio.playback.speaker import load_sound_system
from studio.shell.choosers import choose_file, choose_target
from studio.shell.controls import label, pane, row

CAUTION = (
    "This shows the target sounds in the recording’s timing, not what the speaker’s tongue did."
)
_AIR = 0.35  # seconds kept before and after the speech

Align = Callable[[Media], Timeline]


def _as_media(audio: Audio) -> Media:
    with TemporaryDirectory() as folder:
        write_wav(audio, path := Path(folder, "Your recording.wav"))
        return read_media(path)


def _trimmed(audio: Audio, align: Align) -> Media:
    """Without the time that it took to start speaking and to reach the button."""
    phones = align(_as_media(audio)).phones
    first, last = (
        round(time * audio.rate) for time in (phones[0].start - _AIR, phones[-1].end + _AIR)
    )
    return _as_media(Audio(audio.samples[max(first, 0) : last], audio.rate))


class Recordings:
    def __init__(self, bench: Bench, cursor: Cursor) -> None:
        self._bench, self._document, self._cursor = bench, bench.document, cursor
        self.caution = pane(row(label(CAUTION), margins=(14, 5, 14, 5)), "warning")
        bench.actions.on(
            {
                "record": lambda: bench.imports.queue(load_sound_system, self._record),
                "load_recording": self._choose,
                "save_textgrid": self._save_textgrid,
            }
        )

    def refresh(self) -> None:
        item = self._document.item
        self.caution.setVisible(bool(item and any(each.recording for each in item.utterances)))

    def load(self, path: Path) -> None:
        self._attach(lambda _: read_media(path))

    def _choose(self) -> None:
        kinds = {"Recordings and TextGrids": [*SOUNDS, *VIDEOS, TEXTGRID]}
        if path := choose_file(self._bench.window, "Load a recording", kinds):
            self.load(path)

    def _record(self, has_sound: bool) -> None:
        if not has_sound:
            return
        self._bench.player.pause()
        said = self._cursor.utterance
        try:
            microphone = Microphone()
        except InputError as error:
            self._bench.notice.error(str(error))
            return
        text = said.text if said else ""
        Recorder(
            self._bench.window,
            microphone,
            text,
            lambda audio: self._attach(partial(_trimmed, audio)),
        )

    def _attach(self, read: Callable[[Align], Media]) -> None:
        """The recording is aligned first, so that an unusable one never enters the lesson."""
        lesson, current = self._document.lesson, self._document.item
        item = current if current and current.utterances else Item()
        field = "versus" if self._cursor.half and item.versus else "said"

        def work(progress: Progress) -> Media:
            def align(media: Media) -> Timeline:
                progress.report("Matching the recording to the text", 0)
                said = replace(getattr(item, field), recording=media)
                return timeline_of(lesson, said, progress)

            align(media := read(align))
            return media

        def attach(media: Media) -> None:
            now = self._document.lesson
            if item is not current:
                now = insert_items(now, [item], current.id if current else None)
            for each in now.items:
                if each.id == item.id:
                    changed = {field: replace(getattr(each, field), recording=media)}
                    self._document.edit(
                        "Add Recording", change_items(now, {item.id}, **changed), item=item.id
                    )

        self._bench.imports.queue(work, attach)

    def _save_textgrid(self) -> None:
        from core.speech.textgrid import write_textgrid

        said, timeline = self._cursor.utterance, self._cursor.timeline
        if said and timeline:
            path = choose_target(
                self._bench.window, "Save the timing", "Praat TextGrid", TEXTGRID, said.text
            )
            if path:
                self._bench.exports.queue(
                    lambda _: write_textgrid(timeline, path),
                    lambda _: self._bench.notice.news(f"Saved {path.name}."),
                )
