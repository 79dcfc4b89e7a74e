"""What the two pose editors share: the posed head on the canvas, its handles and its sliders."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import cv2

from core.media.picture import Picture, flatten
from core.project.lesson import Lesson
from core.project.styles import style_of
from core.render.rig import Rig, build_rig
from core.runtime.progress import Progress
from core.tract.curves import Points
from core.tract.pose import Pose
from studio.canvas.overlay import AFTER, BEFORE, Overlay
from studio.shell.controls import column, form, heading
from studio.shell.fields import Slider, Switch
from studio.style.easel import Easel, Tool
from studio.style.posing import CHANNELS, dragged_pose, onion_skin, pose_handles, with_channel

_SIZE = (900, 900)
_GHOST = 0.16  # the weight of each onion skin's picture

_rig_of = lru_cache(maxsize=1)(partial(build_rig, size=_SIZE))


@dataclass(frozen=True)
class Subject:
    """The pose to edit and its onion skins: the one before, and perhaps one after."""

    pose: Pose
    skins: tuple[Pose, ...]
    fault: str = ""


@dataclass(frozen=True)
class _Study:
    subject: Subject
    rig: Rig
    picture: Picture
    overlay: Overlay


@lru_cache(maxsize=4)
def _drawn(rig: Rig, pose: Pose) -> Picture:
    return flatten(rig.draw(pose))


def _study(lesson: Lesson, find: Callable[[], Subject], onion: bool, progress: Progress) -> _Study:
    rig, subject = _rig_of(style_of(lesson)), find()
    skins = subject.skins if onion else ()
    picture = _drawn(rig, subject.pose)
    for skin in skins:
        picture = cv2.addWeighted(picture, 1 - _GHOST, _drawn(rig, skin), _GHOST, 0)
    outlines = (
        onion_skin(rig.shape(skin), colour)
        for skin, colour in zip(skins, (BEFORE, AFTER), strict=False)
    )
    return _Study(
        subject, rig, picture, Overlay(pose_handles(rig.shape(subject.pose)), sum(outlines, ()))
    )


class PoseTool(Tool):
    def __init__(self, easel: Easel, skin: str) -> None:
        super().__init__(easel)
        self._study: _Study | None = None
        self._grabbed: _Study | None = None
        self.sliders = {
            channel: Slider(low, high, partial(self._slide, channel))
            for channel, (_, low, high) in CHANNELS.items()
        }
        for slider in self.sliders.values():
            slider.sliderReleased.connect(self.document.end_gesture)
        self.onion = Switch(skin, lambda _: self.refresh())
        self.onion.put(True)
        sliders = form({CHANNELS[channel][0]: slider for channel, slider in self.sliders.items()})
        self.controls = column(heading("Pose"), sliders, self.onion)

    def store(self, pose: Pose, gesture: str) -> None:
        raise NotImplementedError

    def studied(self, subject: Subject) -> None:
        """The canvas now shows this."""

    def study(self, find: Callable[[], Subject]) -> None:
        """`find` runs on a worker."""
        self.canvas.named = False
        self.easel.lane.follow(
            partial(_study, self.document.lesson, find, self.onion.isChecked()), self._show
        )

    def on_grabbed(self, handle: str) -> None:
        self._grabbed = self._study

    def on_dragged(self, handle: str, to: Points) -> None:
        if grabbed := self._grabbed:
            self.store(dragged_pose(grabbed.subject.pose, grabbed.rig, handle, to), handle)

    def _slide(self, channel: str, value: float) -> None:
        if self._study:
            self.store(with_channel(self._study.subject.pose, channel, value), channel)

    def _show(self, study: _Study) -> None:
        self._study = study
        self.canvas.put(study.picture)
        self.canvas.lay(study.overlay)
        for channel, slider in self.sliders.items():
            slider.put(getattr(study.subject.pose, channel))
        self.studied(study.subject)
