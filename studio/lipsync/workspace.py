"""The Lip Sync workspace: a teacher's own face, saying a recording or standing in the lesson."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from core.media.audio import Audio, read_audio
from core.pipeline.export import write_scenes
from core.pipeline.performance import at_speed
from core.project.assets import Portrait
from core.project.media import Media, read_media
from core.project.portraits import SAMPLE, dubbing_of, learn_face, read_portrait, with_portrait
from core.runtime.progress import Progress
from studio.bench import Bench, Workspace
from studio.drops import PICTURES, SOUNDS, VIDEOS
from studio.exporting import run_export
from studio.playback.player import Reel
from studio.playback.screen import Screen
from studio.playback.transport import Scrubber, Transport
from studio.shell.attachment import Attachment
from studio.shell.choosers import choose_file, choose_target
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
from studio.shell.empty import EmptyState
from studio.shell.fields import Line, Switch

if TYPE_CHECKING:
    from core.pipeline.lipsync import Dubbing

_FACES = {"Photos and videos": [*PICTURES, *VIDEOS]}
_ADVICE = "Best is a relaxed face that looks into the camera with its lips together."
_LEARNING = (
    "A minute of video of you speaking teaches it your voice and your way of moving. "
    "It takes a few minutes, stays on this computer, and is saved with the lesson."
)


def _read_recording(path: Path) -> Media:
    read_audio(path)  # refuses what has no sound
    return read_media(path)


class LipsyncWorkspace(Workspace):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._previewed: object = None
        self.preview = Screen(margin=24)
        self.face = Attachment("face", _FACES, self._load_face, partial(self._put, None))
        self.shown = Switch("Use as the lesson’s front view", lambda on: self._change(shown=on))
        self.recording = Attachment(
            "recording",
            {"Recordings": [*SOUNDS, *VIDEOS]},
            self._load_recording,
            partial(self._change, recording=None),
        )
        self.text = Line(SAMPLE)
        self.text.setAccessibleName("What is said")
        self.text.editingFinished.connect(lambda: self._change(text=self.text.text()))
        self.export = button("Export Video…", self._export, "share")
        self.learn = button("Learn My Face…", self._learn, "scan-face")
        self.forget = button("Forget", partial(self._change, weights=None))
        self._learned = label(role="hint")
        self.empty = EmptyState(
            "scan-face",
            "Put your own face in the lesson",
            f"Drop a photo or a video of yourself here. {_ADVICE}",
            button("Load a Photo or Video…", self.face.choose.click, "image-plus", "primary"),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._arranged())
        self.setLayout(column(self._pages))

    def _arranged(self) -> QWidget:
        panel = column(
            *(heading("Face"), self.face, label(_ADVICE, "hint"), self.shown),
            *(heading("What it says"), self.text, self.recording),
            label(
                "Type the words of a recording too, and the lips show each sound exactly.", "hint"
            ),
            self.export,
            *(heading("Make it more like you"), label(_LEARNING, "hint")),
            *(row(self.learn, self.forget), self._learned, None),
            margins=PANEL_MARGINS,
        )
        player = self.bench.player
        transport = Transport(self.bench.actions, player, "play previous_frame next_frame loop")
        scrubber = pane(row(Scrubber(player), margins=(14, 6, 14, 6)), "footer")
        middle = pane(column(self.preview, transport, scrubber, spacing=0))
        return splitter(
            "lipsync/columns", {middle: 1040, inspector({"Lip Sync": pane(panel)}): 320}
        )

    @property
    def portrait(self) -> Portrait | None:
        return self.document.lesson.appearance.portrait

    def enter(self) -> None:
        self._previewed = None

    def refresh(self) -> None:
        lesson, portrait = self.document.lesson, self.portrait
        self._pages.setCurrentIndex(portrait is not None)
        if portrait:
            self.face.put(portrait.video or portrait.picture)
            self.shown.put(portrait.shown)
            self.recording.put(portrait.recording)
            self.text.put(portrait.text)
            self.text.setPlaceholderText("Its words, if you like" if portrait.recording else SAMPLE)
            self.forget.setVisible(portrait.weights is not None)
            self._learned.setText("It has learned your face." if portrait.weights else "")
        wanted = portrait and (replace(portrait, shown=True), lesson.speech)
        if wanted != self._previewed:
            self._previewed = wanted
            self.bench.player.load(None)
            self.bench.previews.cancel()
            if portrait:
                self.preview.say("Preparing…")
                self.bench.previews.queue(partial(dubbing_of, lesson), self._play, self.preview.say)

    def zoom(self, factor: float | None) -> None:
        """The face always fills the preview."""

    def take(self, paths: list[Path]) -> None:
        for path in paths:
            self._load_recording(path) if path.suffix.lower() in SOUNDS else self._load_face(path)

    def _play(self, dubbing: "Dubbing") -> None:
        scene = dubbing.scene

        def sound(speed: float, progress: Progress) -> Audio | None:
            return scene.audio and at_speed(scene.audio, speed)

        draw = lambda time: scene.frame(time).picture()  # noqa: E731
        self.bench.player.load(
            Reel(scene.duration, draw, self.preview.put, sound, fps=dubbing.fps), 0
        )

    def _load_face(self, path: Path) -> None:
        def put(new: Portrait) -> None:
            old = self.portrait or new
            self._put(replace(old, picture=new.picture, landmarks=new.landmarks, video=new.video))

        self.bench.imports.queue(partial(read_portrait, path), put)

    def _load_recording(self, path: Path) -> None:
        def put(media: Media) -> None:
            if self.portrait is None:
                self.bench.notice.error(f"There is no face to say {path.name}; load one first.")
            self._change(recording=media)

        self.bench.imports.queue(lambda _: _read_recording(path), put)

    def _learn(self) -> None:
        def learned(weights: Media) -> None:
            self._change(weights=weights)
            self.bench.notice.news("It has learned your face.")

        if path := choose_file(self, "Choose a video of you speaking", {"Videos": VIDEOS}):
            self.bench.imports.queue(partial(learn_face, path), learned)

    def _export(self) -> None:
        self._change(text=self.text.text())
        lesson = self.document.lesson
        if path := choose_target(self, "Export the video", "Video", ".mp4", self.document.name):

            def write(progress: Progress) -> None:
                dubbing = dubbing_of(lesson, progress.within(0, 0.2))
                write_scenes(
                    [dubbing.scene], path, fps=dubbing.fps, progress=progress.within(0.2, 1)
                )

            run_export(self.bench, path, write)

    def _change(self, **fields: Any) -> None:
        if self.portrait:
            self._put(replace(self.portrait, **fields))

    def _put(self, portrait: Portrait | None) -> None:
        self.document.edit("Change Lip Sync", with_portrait(self.document.lesson, portrait))
