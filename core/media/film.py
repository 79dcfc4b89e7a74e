"""Moving pictures on their way to a window or a file."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from core.media.audio import Audio
from core.media.box import Box
from core.media.picture import Picture, Size, size_of

In = TypeVar("In")
Out = TypeVar("Out")
WORKERS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True, eq=False)
class Patch:
    """Pixels that replace those of the ground, and lie wholly within it."""

    x: int
    y: int
    picture: Picture

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, *size_of(self.picture))


@dataclass(frozen=True, eq=False)
class Frame:
    """A still ground and the parts that move.

    Writers redo only the arrays that are other objects than in the frame before, so an array
    is never changed once it is in a frame.
    """

    ground: Picture
    patches: tuple[Patch, ...] = ()

    @property
    def size(self) -> Size:
        return size_of(self.ground)

    def picture(self, box: Box | None = None) -> Picture:
        """A new array of the whole frame, or of a box within it."""
        box = box or Box(0, 0, *self.size)
        picture = self.ground[box.area].copy()
        for patch in self.patches:
            shared = patch.box.within(box)
            if min(shared.size):
                source = patch.picture[shared.moved(-patch.x, -patch.y).area]
                picture[shared.moved(-box.x, -box.y).area] = source
        return picture

    def changes_since(self, before: "Frame | None") -> set[Box]:
        """Outside these boxes the two frames are the same."""
        if before is None or before.ground is not self.ground:
            return {Box(0, 0, *self.size)}
        old, new = ({(p.box, id(p.picture)) for p in frame.patches} for frame in (before, self))
        return {box for box, _ in old ^ new if min(box.size)}


@dataclass(frozen=True, eq=False)
class Scene:
    """`frame(time)` may be called from any thread, in any order. A title starts a chapter."""

    duration: float
    frame: Callable[[float], Frame]
    audio: Audio | None = None
    title: str = ""


def frame_count(duration: float, fps: float) -> int:
    """Frame i shows time i / fps, and there is one for each such time before the end."""
    return max(1, math.ceil(duration * fps - 1e-6))


def ahead(work: Callable[[In], Out], items: Iterable[In], workers: int = WORKERS) -> Iterator[Out]:
    """`map` on other threads, in order, and never more than a few items ahead of the reader."""
    waiting: deque[Future[Out]] = deque()
    with ThreadPoolExecutor(workers, "frames") as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > workers + 2:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
