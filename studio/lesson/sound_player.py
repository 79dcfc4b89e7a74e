"""Play one sound of the chart in the lesson's style, and offer to record one that has no audio."""

from dataclasses import replace
from functools import partial

from core.animation.timeline import Timeline
from core.languages.accent import AccentCode
from core.languages.notation import typed_sound
from core.lesson.editing import insert_items
from core.lesson.lesson import MAX_ITEMS, Item, Lesson, Utterance
from core.media.audio import Audio
from core.media.picture import Size
from core.media.scene import Scene
from core.pipeline.appearance import stage_for
from core.pipeline.synthesis import preview_of, sounds_without_audio
from core.pipeline.utterances import perform
from core.runtime.progress import Progress
from studio.context import AppContext
from studio.playback.picture_view import PictureView
from studio.playback.player import PlaybackSource, Player
from studio.shell.controls import button, column, label, pane, row
from studio.shell.dialogs import Dialog
from studio.shell.job_queue import JobQueue

_SHAPE = (400, 270)


def sound_item(symbol: str, accent: AccentCode) -> Item:
    """An item of just this sound, in another language if this accent would read it otherwise."""
    text, reading = typed_sound(symbol, accent)
    return Item(Utterance(f"/{text}/", None if reading == accent else reading))


class ChartPlayer:
    def __init__(self, context: AppContext, dialog: Dialog, accent: AccentCode) -> None:
        self._context, self._dialog, self._accent = context, dialog, accent
        self._item = Item()
        self.player, self.jobs = Player(dialog), JobQueue(dialog)
        self.player.muted = context.player.muted
        self.view = PictureView(margin=0)
        self.notice = label(role="hint")
        self.record = button("Record It…", self._record, "mic")
        self.record.setAutoDefault(False)
        self.record.hide()
        footer = row(self.notice, self.record)
        footer.setStretchFactor(self.notice, 1)
        self.widget = pane(column(self.view, footer, spacing=4))
        self.player.stopped.connect(self._show_key_pose)
        queues = (self.jobs, self.player.audio_jobs, self.player.frame_jobs)
        for jobs in queues:
            jobs.warned.connect(self.notice.setText)
            jobs.failed.connect(self.notice.setText)
        dialog.finished.connect(lambda: self.player.load(None))
        for jobs in queues:
            dialog.finished.connect(jobs.close)
        context.player.pause()

    def play(self, symbol: str) -> None:
        lesson = self._context.document.lesson
        # The chart speaks even in a silent lesson, and has no room for a caption.
        appearance = replace(lesson.appearance, captions=False, logo=None, bare=False, view="side")
        speech = replace(lesson.speech, accent=self._accent, voice=None)
        lesson = replace(lesson, items=(), speech=speech, appearance=appearance)
        self._item = sound_item(symbol, self._accent)
        self.jobs.submit_and_cancel_older(
            partial(_animate, lesson, self._item.said, self.view.fitted_size(_SHAPE)),
            partial(self._start, lesson, self._item.said),
        )

    def _start(
        self, lesson: Lesson, said: Utterance, made: tuple[Scene, Timeline, tuple[float, ...]]
    ) -> None:
        scene, timeline, key_times = made
        silent = bool(sounds_without_audio(timeline))
        self.notice.setText("This sound has no audio." * silent)
        self.record.setVisible(silent)

        def audio(speed: float, progress: Progress) -> Audio | None:
            return preview_of(
                lesson, lambda it: perform(it, said, speed, True, progress).audio, progress
            )

        source = PlaybackSource(
            scene.duration,
            lambda time: scene.frame(time).picture(),
            self.view.set_picture,
            None if silent else audio,
            key_times,
        )
        self.player.load(source, 0.0)
        self.player.play()

    def _show_key_pose(self) -> None:
        if self.player.source:
            self.player.seek(self.player.source.key_times[0])

    def _record(self) -> None:
        """Add the sound to the lesson, and record that item."""
        document = self._context.document
        self._dialog.reject()
        if len(document.lesson.items) < MAX_ITEMS:
            lesson = insert_items(document.lesson, [self._item], None)
            document.edit("Add Sound", lesson, item=self._item.id)
            document.select(workspace="lesson")
            self._context.actions["record"].trigger()


def _animate(
    lesson: Lesson, said: Utterance, size: Size, progress: Progress
) -> tuple[Scene, Timeline, tuple[float, ...]]:
    performance = perform(lesson, said, sound=False, progress=progress)
    key_times = tuple(time for time, _ in performance.keys)
    return performance.scene(stage_for(lesson, size)), performance.timeline, key_times
