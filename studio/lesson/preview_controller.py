"""Keep the preview in step with the item being edited."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from core.lesson.lesson import Item
from core.media.picture import Size
from studio.context import AppContext
from studio.lesson.previews import WHOLE_ITEM, ItemPreview, PreviewRequest, make_preview
from studio.playback.picture_view import PictureView
from studio.playback.player import PlaybackSource

_RESIZE_MS = 120


class PreviewController(QObject):
    ready = Signal()

    def __init__(self, context: AppContext, view: PictureView) -> None:
        super().__init__(view)
        self._context = context
        self.view = view
        self.preview: ItemPreview | None = None
        self._requested: tuple[PreviewRequest, Size] | None = None
        self._after_load = ""
        self._resize_timer = QTimer(self, singleShot=True, interval=_RESIZE_MS)
        self._resize_timer.timeout.connect(self._on_resized)
        self.watch(view)

    def watch(self, view: PictureView) -> None:
        view.resized.connect(self._resize_timer.start)

    def request_preview(
        self, item: Item | None, part: int, after_load: str = "", hold: int | None = None
    ) -> None:
        """Preview one part of an item, rebuilding the preview only if the request has changed.

        `after_load` is "start", "play", "last sound", or "" to stay at the same time."""
        self._after_load = after_load or self._after_load
        if item is None or (item.utterances and not all(_has_content(item, part))):
            self._clear("Type a sound, a word or a sentence above.")
            return
        lesson = replace(self._context.document.lesson, items=(), title="")
        wanted = (
            PreviewRequest(lesson, item, part, hold),
            self.view.fitted_size(lesson.appearance.size),
        )
        if wanted != self._requested:
            self._requested = wanted
            self._context.preview_jobs.submit_and_cancel_older(
                partial(make_preview, *wanted), self._set_preview, self._show_failure
            )
        elif self.preview and self.preview.request == wanted[0]:
            self._load_player(self._context.player.source)

    def invalidate(self) -> None:
        """Drop the preview, because something outside the lesson has made it stale."""
        self._requested = self.preview = None

    def _on_resized(self) -> None:
        if self._requested and self.view.isVisible():
            request = self._requested[0]
            self.request_preview(request.item, request.part, hold=request.hold)

    def _clear(self, message: str) -> None:
        self._context.preview_jobs.cancel()
        self._requested = None
        self._show_failure(message)

    def _show_failure(self, message: str) -> None:
        self.preview, self._after_load = None, ""
        self._context.player.load(None)
        self.view.set_message(message)
        self.ready.emit()

    def _set_preview(self, preview: ItemPreview) -> None:
        assert self._requested
        source, frame = self._context.player.source, preview.scene.frame
        same_audio = (
            source
            and self.preview
            and _audio_key(self.preview.request) == _audio_key(preview.request)
        )
        make_audio = (
            source.make_audio
            if source and same_audio
            else partial(preview.request.make_audio, self._requested[1])
        )
        self.preview = preview
        self._load_player(
            PlaybackSource(
                preview.scene.duration,
                lambda time: frame(time).picture(),
                self.view.set_picture,
                make_audio,
                preview.key_times,
                preview.request.lesson.appearance.fps,
            )
        )
        self.ready.emit()

    def _load_player(self, source: PlaybackSource | None) -> None:
        player, after_load, self._after_load = self._context.player, self._after_load, ""
        if after_load == "last sound":
            player.pause()
            player.load(source, source.key_times[-1] if source and source.key_times else 0.0)
        elif after_load or source is not player.source:
            player.load(source, 0.0 if after_load else None)
        if after_load == "play":
            player.play()


def _has_content(item: Item, part: int) -> list[bool]:
    wanted = item.utterances if part == WHOLE_ITEM else item.utterances[part : part + 1]
    return [bool(each.text.strip() or each.recording) for each in wanted]


def _audio_key(request: PreviewRequest) -> tuple[object, ...]:
    """Return everything that a request's audio depends on."""
    return (
        request.lesson.speech,
        replace(request.item, note="", picture=None),
        request.part,
        request.hold,
    )
