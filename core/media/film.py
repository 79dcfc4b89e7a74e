"""Moving pictures on their way to a window or a file."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from core.media.audio import Audio
from core.media.picture import Picture, Size, size_of


@dataclass(frozen=True, eq=False)
class Patch:
    """Pixels that replace those of the ground, and lie wholly within it."""

    x: int
    y: int
    picture: Picture

    @property
    def area(self) -> tuple[slice, slice]:
        """Rows and columns."""
        width, height = size_of(self.picture)
        return slice(self.y, self.y + height), slice(self.x, self.x + width)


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

    def picture(self) -> Picture:
        whole = self.ground.copy()
        for patch in self.patches:
            whole[patch.area] = patch.picture
        return whole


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
