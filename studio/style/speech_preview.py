"""A looping preview of the style saying a test phrase while it is being edited."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.lesson.assets import Cut, UserStyle
from core.lesson.lesson import Lesson, Utterance
from core.media.picture import Picture, Size
from core.pipeline.appearance import stage_for
from core.pipeline.performance import Performance
from core.pipeline.styles import current_style, keypoints_of, style_of, with_cut
from core.pipeline.utterances import perform
from core.render.rig_factory import build_rig
from core.render.style import Style
from core.runtime.progress import Progress
from core.tract.curves import Points, nearest, resample
from studio.canvas.keypoints import KEYPOINT_TEXTS
from studio.document import TEST_WORDS
from studio.playback.picture_view import PictureView
from studio.playback.player import PlaybackSource
from studio.playback.transport import Scrubber, TransportBar
from studio.shell.controls import column
from studio.shell.fields import LineEdit
from studio.style.comparison import RendererComparison, build_both_rigs
from studio.style.editor import StyleEditor

PreviewMode = Literal["side", "front", "compared"]

_last_performance: list[tuple[Lesson, Utterance, Performance]] = []
_cached_rig = lru_cache(maxsize=1)(build_rig)


@dataclass(frozen=True)
class _PreparedSpeech:
    lesson: Lesson
    draw: Callable[[float], list[Picture]]  # Returns one picture for each renderer shown.
    performance: Performance
    snapped_contours: Mapping[str, Points]
    cut: Cut | None = None
    active_index: int = 0  # The index of the picture from the renderer that the lesson uses.


def _snap_contours(style: Style) -> dict[str, Points]:
    """Return each contour snapped to the edge that the renderer traced."""
    anatomy, to_picture = style.tracing.anatomy, style.tracing.place
    edges = {
        "tongue": anatomy.tongue,
        "palate": np.vstack([anatomy.palate[:-1], anatomy.velum]),
        "pharynx_wall": anatomy.wall,
    }
    given = {name: curve for name, curve in style.keypoints.contours.items() if curve is not None}
    snapped = {}
    for name, curve in given.items():
        resampled = resample(curve, 64)
        on_edge, index = nearest(resampled, to_picture(edges[name]))
        past_ends = (index == 0) | (index >= len(edges[name]) - 1)
        snapped[name] = np.where(past_ends[:, None], resampled, on_edge)
    return snapped


def _perform(lesson: Lesson, utterance: Utterance, progress: Progress) -> Performance:
    """Of a style, only its reshapes change the movement, so it is kept through other changes."""
    reshaped = UserStyle(lesson.style, reshapes=current_style(lesson).reshapes)
    wanted = replace(lesson, styles=(reshaped,)), utterance
    if not _last_performance or _last_performance[0][:2] != wanted:
        _last_performance[:] = [(*wanted, perform(*wanted, sound=False, progress=progress))]
    return _last_performance[0][2]


def _prepare_speech(
    lesson: Lesson, utterance: Utterance, size: Size, mode: PreviewMode, progress: Progress
) -> _PreparedSpeech:
    style, performance = style_of(lesson), _perform(lesson, utterance, progress)
    if mode == "front":
        scene = performance.scene(
            stage_for(lesson, size, view="front", captions=False, cues=frozenset(), logo=None)
        )
        return _PreparedSpeech(lesson, lambda time: [scene.frame(time).picture()], performance, {})
    rigs = build_both_rigs(style, size) if mode == "compared" else (_cached_rig(style, size),)

    def draw(time: float) -> list[Picture]:
        pose = performance.pose(time)
        return [rig.draw(pose) for rig in rigs]

    cut = with_cut(current_style(lesson)).cut
    return _PreparedSpeech(
        lesson, draw, performance, _snap_contours(style), cut, style.is_learned * (len(rigs) - 1)
    )


class SpeechPreview(QWidget):
    performance_changed = Signal(object)  # Carries the performance, or None if the preview failed.
    refresh_needed = Signal()

    def __init__(self, editor: StyleEditor, comparison: RendererComparison) -> None:
        super().__init__()
        self._easel, self._context, self._comparison = editor, editor.context, comparison
        self._requested: object = None
        self.autoplay = True
        self.words = LineEdit("A word to try", self._on_text_edited)
        self._typed = TEST_WORDS
        self.preview = PictureView(margin=0)
        self.preview.background = "panel"
        self.preview.resized.connect(self.refresh_needed)
        comparison.views["layers"].resized.connect(self.refresh_needed)
        self.transport = TransportBar(
            self._context.actions, self._context.player, "play previous_frame next_frame"
        )
        self.scrubber = Scrubber(self._context.player)
        top = column(self.words, self.preview, self.scrubber, margins=(12, 10, 12, 4))
        self.setLayout(column(top, self.transport, spacing=0))

    def invalidate(self) -> None:
        self._requested, self.autoplay = None, True

    def _on_text_edited(self, text: str) -> None:
        self._typed = text
        self._context.document.test_words = text.strip() or TEST_WORDS
        self.refresh_needed.emit()

    def request_preview(self, utterance: Utterance | None, mode: PreviewMode) -> None:
        """Preview an utterance or, if it is None, the text that the user types in the field."""
        self.words.setEnabled(utterance is None)
        self.words.set_value(utterance.text if utterance else self._typed)
        utterance = utterance or Utterance(self._context.document.test_words)
        lesson = replace(self._context.document.lesson, items=(), title="")
        view = self._comparison.views["layers"] if mode == "compared" else self.preview
        side = min(view.fitted_size((1, 1))[0], 800)
        if (wanted := (lesson, utterance, (side, side), mode)) != self._requested:
            self._requested = wanted
            self._context.player.expect_new_source()
            self._context.preview_jobs.submit_latest(
                partial(_prepare_speech, *wanted), self._load_player, self._show_failure
            )

    def _load_player(self, prepared: _PreparedSpeech) -> None:
        player, performance = self._context.player, prepared.performance
        key_times = tuple(time for time, _ in performance.keys)
        fps = prepared.lesson.appearance.fps

        def show(pictures: list[Picture]) -> None:
            self.preview.set_picture(pictures[prepared.active_index])
            if len(pictures) > 1:
                self._comparison.set_pictures(pictures, prepared.active_index)

        player.load(
            PlaybackSource(
                performance.duration, prepared.draw, show, None, key_times, fps, always_loops=True
            )
        )
        if self.autoplay:
            self.autoplay = False
            player.play()
        self._easel.set_previewed(
            current_style(prepared.lesson), prepared.cut, prepared.snapped_contours
        )
        self.performance_changed.emit(performance)

    def _show_failure(self, message: str) -> None:
        self.autoplay = self.autoplay or self._context.player.playing
        self._context.player.load(None)
        style = self._easel.style
        placed = style.picture is None or len(keypoints_of(style).points) >= len(KEYPOINT_TEXTS)
        self.preview.set_message(
            message if placed else "The picture speaks once its points are placed."
        )
        self._comparison.set_message(self.preview.message)
        self.performance_changed.emit(None)
