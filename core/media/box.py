"""Rectangles of whole pixels."""

from typing import NamedTuple


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        x, y = round(left), round(top)
        return cls(x, y, max(0, round(right) - x), max(0, round(bottom) - y))

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def area(self) -> tuple[slice, slice]:
        """The index of these pixels in a picture."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    @property
    def even(self) -> "Box":
        """The box widened to the 2x2 blocks in which video holds colour."""
        return Box.between(self.x & ~1, self.y & ~1, (self.right + 1) & ~1, (self.bottom + 1) & ~1)

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.x + x, self.y + y, self.width, self.height)

    def inset(self, margin: float) -> "Box":
        return Box.between(
            self.x + margin, self.y + margin, self.right - margin, self.bottom - margin
        )

    def within(self, other: "Box") -> "Box":
        """Return the intersection of the two boxes, which may be empty."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        return Box.between(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def union(self, other: "Box") -> "Box":
        """Return the smallest box that holds both."""
        left, top = min(self.x, other.x), min(self.y, other.y)
        return Box.between(left, top, max(self.right, other.right), max(self.bottom, other.bottom))
