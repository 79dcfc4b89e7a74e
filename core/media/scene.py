"""Frames and scenes: moving pictures that are ready to show in the window or write to a file."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from core.media.audio import Audio
from core.media.box import Box
from core.media.picture import Picture, Size, size_of

RUN_FRAMES = 32


@dataclass(frozen=True, eq=False)
class Patch:
    """Pixels that replace part of a frame's background, and lie wholly within it."""

    x: int
    y: int
    picture: Picture

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, *size_of(self.picture))


@dataclass(frozen=True, eq=False)
class Frame:
    """A still background, with patches for the parts that move.

    Writers convert only the arrays that are not the same objects as in the previous frame, so never
    change an array once it is in a frame.
    """

    background: Picture
    patches: tuple[Patch, ...] = ()

    @property
    def size(self) -> Size:
        return size_of(self.background)

    def picture(self, box: Box | None = None) -> Picture:
        """Return the whole frame, or a box within it, as a new array."""
        box = box or Box(0, 0, *self.size)
        picture = self.background[box.area].copy()
        for patch in self.patches:
            overlap = patch.box.within(box)
            if min(overlap.size):
                source = patch.picture[overlap.moved(-patch.x, -patch.y).area]
                picture[overlap.moved(-box.x, -box.y).area] = source
        return picture

    def pixels(self, box: Box) -> Picture:
        """As `picture`, but to be read only: where one array holds the box, it is not copied."""
        for patch in reversed(self.patches):
            if (overlap := patch.box.within(box)) == box:
                return patch.picture[box.moved(-patch.x, -patch.y).area]
            if min(overlap.size):
                return self.picture(box)
        return self.background[box.area]

    def changes_since(self, before: "Frame | None") -> set[Box]:
        """Return the boxes outside which the two frames are the same."""
        if before is None or before.background is not self.background:
            return {Box(0, 0, *self.size)}
        old, new = ({(p.box, id(p.picture)) for p in frame.patches} for frame in (before, self))
        return {box for box, _ in old ^ new if min(box.size)}


@dataclass(frozen=True, eq=False)
class Scene:
    """A stretch of video with its sound. A scene with a title starts a chapter.

    `frame(time)` may be called from any thread, in any order. `prepare(times)` does together
    what it can for up to `RUN_FRAMES` frames that will soon be drawn, and changes none of them.
    """

    duration: float
    frame: Callable[[float], Frame]
    audio: Audio | None = None
    title: str = ""
    prepare: Callable[[Sequence[float]], None] = lambda times: None
    learned: bool = False  # networks draw its frames

    def prepared_times(self, fps: float) -> Iterator[float]:
        """Yield each frame's time, and prepare each run of frames before its first."""
        count = frame_count(self.duration, fps)
        for first in range(0, count, RUN_FRAMES):
            times = [number / fps for number in range(first, min(first + RUN_FRAMES, count))]
            self.prepare(times)
            yield from times


def edited_scene(
    duration: float, source_of: Callable[[float], tuple[Scene, float]], audio: Audio | None
) -> Scene:
    """A scene that shows, at each time, the scene and the time that `source_of` gives."""

    def frame(time: float) -> Frame:
        scene, own_time = source_of(time)
        return scene.frame(own_time)

    def prepare(times: Sequence[float]) -> None:
        for scene, run in groupby(map(source_of, times), key=lambda source: source[0]):
            scene.prepare([own_time for _, own_time in run])

    return Scene(duration, frame, audio, prepare=prepare)


def frame_count(duration: float, fps: float) -> int:
    """Count the frames: frame i shows time i / fps, for each such time before the end."""
    return max(1, math.ceil(duration * fps - 1e-6))
