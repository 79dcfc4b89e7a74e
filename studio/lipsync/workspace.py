"""The Lip Sync workspace: a teacher's own face says a recording, or is the lesson's front view."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from core.export.options import ExportOptions
from core.export.scene_files import write_scenes
from core.lesson.assets import Portrait
from core.lesson.lesson import Lesson
from core.lesson.media import Media, read_recording
from core.media.audio import Audio, read_audio
from core.pipeline.performance import stretch_audio
from core.pipeline.portraits import SAMPLE_TEXT, dubbing_of, read_portrait, with_portrait
from core.pipeline.synthesis import preview_of
from core.runtime.progress import Progress
from core.training.from_lesson import learn_face
from studio.context import AppContext
from studio.drops import AUDIO_TYPES, PICTURE_TYPES, VIDEO_TYPES
from studio.exporting import LessonExport
from studio.playback.picture_view import PictureView
from studio.playback.player import PlaybackSource
from studio.playback.transport import Scrubber, TransportBar
from studio.shell.controls import (
    PANEL_MARGINS,
    button,
    column,
    heading,
    inspector,
    label,
    pane,
    row,
    splitter,
)
from studio.shell.empty_state import EmptyState
from studio.shell.fields import CheckBox, LineEdit
from studio.shell.file_dialogs import choose_file, choose_save_path
from studio.shell.file_field import FileField
from studio.workspace import Workspace

if TYPE_CHECKING:
    from core.pipeline.lipsync import Dubbing

_FACE_FILTERS = {"Photos and videos": [*PICTURE_TYPES, *VIDEO_TYPES]}
_HINT = "Best is a relaxed face that looks into the camera with its lips together."
_TRAINING_HINT = (
    "A minute of video of you speaking teaches it your voice and your way of moving. "
    "It takes a few minutes, stays on this computer, and is saved with the lesson."
)


def _read_sound(path: Path) -> Media:
    read_audio(path)  # Raises if the file has no sound.
    return read_recording(path)


def _preview(lesson: Lesson, progress: Progress) -> "Dubbing":
    return preview_of(lesson, partial(dubbing_of, progress=progress), progress)


def _write_video(lesson: Lesson, path: Path, options: ExportOptions, progress: Progress) -> None:
    dubbing = dubbing_of(lesson, progress.within(0, 0.2))
    write_scenes([dubbing.scene], path, fps=dubbing.fps, progress=progress.within(0.2, 1))


class LipsyncWorkspace(Workspace):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._previewed: object = None
        self.preview = PictureView(margin=24)
        self.face = FileField(
            "face", _FACE_FILTERS, self._load_face, partial(self._set_portrait, None)
        )
        self.use_in_lesson = CheckBox(
            "Use as the lesson’s front view", lambda on: self._change(shown=on)
        )
        self.recording = FileField(
            "recording",
            {"Recordings": [*AUDIO_TYPES, *VIDEO_TYPES]},
            self._load_recording,
            partial(self._change, recording=None),
        )
        self.text = LineEdit(SAMPLE_TEXT)
        self.text.setAccessibleName("What is said")
        self.text.editingFinished.connect(lambda: self._change(text=self.text.text()))
        self.export = button("Export Video…", self._export, "share")
        self.learn = button("Learn My Face…", self._learn, "scan-face")
        self.forget = button("Forget", partial(self._change, weights=None))
        self._learned_label = label(role="hint")
        self.empty = EmptyState(
            "scan-face",
            "Put your own face in the lesson",
            f"Drop a photo or a video of yourself here. {_HINT}",
            button("Load a Photo or Video…", self.face.choose.click, "image-plus", "primary"),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._build_layout())
        self.setLayout(column(self._pages))

    def _build_layout(self) -> QWidget:
        panel = column(
            *(heading("Face"), self.face, label(_HINT, "hint"), self.use_in_lesson),
            *(heading("What it says"), self.text, self.recording),
            label(
                "Type the words of a recording too, and the lips show each sound exactly.", "hint"
            ),
            self.export,
            *(heading("Make it more like you"), label(_TRAINING_HINT, "hint")),
            *(row(self.learn, self.forget), self._learned_label, None),
            margins=PANEL_MARGINS,
        )
        player = self.context.player
        transport = TransportBar(
            self.context.actions, player, "play previous_frame next_frame loop"
        )
        scrubber = pane(row(Scrubber(player), margins=(14, 6, 14, 6)), "footer")
        middle = pane(column(self.preview, transport, scrubber, spacing=0))
        return splitter(
            "lipsync/columns", {middle: 1040, inspector({"Lip Sync": pane(panel)}): 320}
        )

    @property
    def portrait(self) -> Portrait | None:
        return self.document.lesson.appearance.portrait

    def activate(self) -> None:
        self._previewed = None

    def refresh(self) -> None:
        lesson, portrait = self.document.lesson, self.portrait
        self._pages.setCurrentIndex(portrait is not None)
        if portrait:
            self.face.set_value(portrait.video or portrait.picture)
            self.use_in_lesson.set_value(portrait.shown)
            self.recording.set_value(portrait.recording)
            self.text.set_value(portrait.text)
            self.text.setPlaceholderText(
                "Its words, if you like" if portrait.recording else SAMPLE_TEXT
            )
            self.forget.setVisible(portrait.weights is not None)
            self._learned_label.setText("It has learned your face." if portrait.weights else "")
        wanted = portrait and (replace(portrait, shown=True), lesson.speech)
        if wanted != self._previewed:
            self._previewed = wanted
            self.context.player.load(None)
            self.context.preview_jobs.cancel()
            if portrait:
                self.preview.set_message("Preparing…")
                self.context.preview_jobs.submit(
                    partial(_preview, lesson), self._load_player, self.preview.set_message
                )

    def zoom(self, factor: float | None) -> None:
        """Do nothing, since the face always fills the preview."""

    def open_dropped(self, paths: list[Path]) -> None:
        for path in paths:
            if path.suffix.lower() in AUDIO_TYPES:
                self._load_recording(path)
            else:
                self._load_face(path)

    def _load_player(self, dubbing: "Dubbing") -> None:
        scene = dubbing.scene

        def make_audio(speed: float, progress: Progress) -> Audio | None:
            return scene.audio and stretch_audio(scene.audio, speed)

        draw = lambda time: scene.frame(time).picture()  # noqa: E731
        self.context.player.load(
            PlaybackSource(
                scene.duration, draw, self.preview.set_picture, make_audio, fps=dubbing.fps
            ),
            0,
        )

    def _load_face(self, path: Path) -> None:
        def on_loaded(new: Portrait) -> None:
            old = self.portrait or new
            self._set_portrait(
                replace(old, picture=new.picture, landmarks=new.landmarks, video=new.video)
            )

        self.context.import_jobs.submit(partial(read_portrait, path), on_loaded)

    def _load_recording(self, path: Path) -> None:
        def on_loaded(media: Media) -> None:
            if self.portrait is None:
                self.context.messages.error(f"There is no face to say {path.name}; load one first.")
            self._change(recording=media)

        self.context.import_jobs.submit(lambda _: _read_sound(path), on_loaded)

    def _learn(self) -> None:
        def on_learned(weights: Media) -> None:
            self._change(weights=weights)
            self.context.messages.inform("It has learned your face.")

        if path := choose_file(self, "Choose a video of you speaking", {"Videos": VIDEO_TYPES}):
            self.context.import_jobs.submit(partial(learn_face, path), on_learned)

    def _export(self) -> None:
        self._change(text=self.text.text())
        choose = partial(
            choose_save_path, self, "Export the video", "Video", ".mp4", self.document.name
        )
        lesson = self.document.lesson
        LessonExport(self.context, _write_video, choose, lesson, ExportOptions()).start()

    def _change(self, **fields: Any) -> None:
        if self.portrait:
            self._set_portrait(replace(self.portrait, **fields))

    def _set_portrait(self, portrait: Portrait | None) -> None:
        self.document.edit("Change Lip Sync", with_portrait(self.document.lesson, portrait))
