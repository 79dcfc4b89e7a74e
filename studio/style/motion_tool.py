"""Choose the renderer, and fine-tune the learned one on the artist's own clips."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from core.lesson.assets import UserStyle
from core.lesson.media import Media
from core.pipeline.clips import import_clip
from core.pipeline.style_import import read_weights
from core.render.options import RendererName
from core.runtime.progress import Progress
from core.tract.curves import Points
from core.training.from_lesson import learn_motion
from studio.drops import VIDEO_TYPES
from studio.shell.controls import PANEL_MARGINS, button, column, heading, label, row
from studio.shell.fields import CheckBox
from studio.shell.file_dialogs import choose_files
from studio.shell.file_field import FileField
from studio.shell.job_queue import LessonJobQueue
from studio.style.comparison import RendererComparison
from studio.style.editor import StyleEditor
from studio.style.loss_plot import LossPlot
from studio.style.tool import StyleTool

_HINT = (
    "Layers cuts the picture into parts, and suits drawings with clean edges. "
    "Learned redraws it with a network, and suits scans and soft paintings."
)
_TRAINING_HINT = (
    "Clips that look like this picture teach the learned renderer how it moves. It uses the "
    "lesson’s clips or asks for some, takes five minutes, and is saved with the style."
)


class MotionTool(StyleTool):
    loss_updated = Signal(object)  # Carries the loss curve so far, from the worker thread.

    def __init__(self, editor: StyleEditor) -> None:
        super().__init__(editor)
        self.comparison = RendererComparison(self._set_renderer)
        self.automatic = CheckBox("Choose for me", self._set_automatic)
        self.learn = button("Learn from My Clips", self._learn, "sparkles")
        self.cancel = button("Cancel", self._cancel)
        self.weights = FileField(
            "weights file",
            {"Weights": [".safetensors"]},
            self._load_weights,
            lambda: editor.change("Forget What Was Learned", weights=None),
        )
        self.plot, self.progress_label = LossPlot(), label(role="hint")
        self.plot.hide()
        self.jobs = LessonJobQueue(self)
        self.jobs.failed.connect(editor.context.messages.error)
        self.document.about_to_load.connect(self._reset_training)
        self.jobs.idle.connect(self._show_state)
        self.jobs.progressed.connect(self._show_progress)
        self.loss_updated.connect(self._show_loss)
        self._chosen_paths: list[Path] = []  # The files to train on when the lesson has no clips.
        self._cancelled = False
        self.setLayout(
            column(
                *(heading("Renderer"), label(_HINT, "hint"), self.automatic),
                *(heading("Make it more like your clips"), label(_TRAINING_HINT, "hint")),
                *(row(self.learn, self.cancel), self.progress_label, self.plot, self.weights, None),
                margins=PANEL_MARGINS,
            )
        )
        self._show_state()

    def refresh(self) -> None:
        self.automatic.set_value(self.editor.style.renderer == "auto")
        self.weights.set_value(self.editor.style.weights)

    def _set_renderer(self, name: RendererName) -> None:
        self.editor.change("Change Renderer", renderer=name)

    def _set_automatic(self, automatic: bool) -> None:
        learned = self.comparison.buttons["learned"].isChecked()
        self._set_renderer("auto" if automatic else "learned" if learned else "layers")

    def _load_weights(self, path: Path) -> None:
        self.editor.context.import_jobs.submit(
            lambda _: read_weights(path), partial(self._apply_weights, self.editor.style)
        )

    def _learn(self) -> None:
        style, clips = self.editor.style, self.document.lesson.clips
        if not clips and not (self._cancelled and self._chosen_paths):
            filters = {"Clips": [*VIDEO_TYPES, ".gif"]}
            self._chosen_paths = choose_files(self, "Choose clips to learn from", filters)
        paths = self._chosen_paths

        def work(progress: Progress) -> Media:
            training_clips = clips or [import_clip(path) for path in paths]
            return learn_motion(style, training_clips, self.loss_updated.emit, progress)

        if clips or paths:
            self._cancelled = False
            self.jobs.submit(work, partial(self._apply_weights, style))
            self._show_state()

    def _cancel(self) -> None:
        self._cancelled = True
        self.jobs.cancel()

    def _apply_weights(self, style: UserStyle, weights: Media) -> None:
        if self.editor.apply_result(
            style, "Learn from My Clips", weights=weights, renderer="learned"
        ):
            self.editor.context.messages.inform(f"{style.name} now moves as it has learned to.")

    def _reset_training(self) -> None:
        """Cancel training and forget its files, so that the next lesson cannot resume it."""
        self.jobs.cancel()
        self._cancelled, self._chosen_paths = False, []
        self.plot.hide()
        self._show_state()

    def _show_progress(self, task: str, fraction: float) -> None:
        self.progress_label.setText(f"{task.partition(' (')[0]}: {fraction:.0%}")

    def _show_loss(self, curve: Points) -> None:
        self.plot.set_curve(curve)
        self.plot.show()

    def _show_state(self) -> None:
        self.learn.setEnabled(not self.jobs.busy)
        self.learn.setText("Resume Learning" if self._cancelled else "Learn from My Clips")
        self.cancel.setVisible(self.jobs.busy)
        self.progress_label.setText("Starting…")
        self.progress_label.setVisible(self.jobs.busy)
