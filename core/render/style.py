"""A picture of the mouth with its keypoints: what an artist supplies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.media.picture import Picture
from core.runtime.folders import RESOURCES
from core.tract.head import Head
from core.tract.keypoints import Facing, Keypoints
from core.vision.parts.plate import Plate, cut_plate
from core.vision.parts.repairs import Repair
from core.vision.parts.tracing import Tracing, trace

STYLES = RESOURCES / "styles"
DEFAULT_STYLE = "textbook"


@dataclass(frozen=True, eq=False)
class Style:
    picture: Picture
    keypoints: Keypoints
    facing: Facing
    layers: Mapping[str, Picture] = field(default_factory=dict)  # the artist's own, by name
    name: str = ""
    repairs: tuple[Repair, ...] = ()
    # The layers of a vector drawing, drawn afresh at a multiple of its size.
    redraw: Callable[[float], Mapping[str, Picture]] | None = None

    @cached_property
    def plate(self) -> Plate:
        return cut_plate(self.picture, self.layers, self.keypoints, self.facing)

    @cached_property
    def tracing(self) -> Tracing:
        return trace(self.plate, self.keypoints, self.facing)

    @cached_property
    def head(self) -> Head:
        return Head(self.tracing.anatomy)


def built_in_styles() -> tuple[str, ...]:
    names = {drawing.parent.name for drawing in STYLES.glob("*/side.svg")}
    return (DEFAULT_STYLE, *sorted(names - {DEFAULT_STYLE}))
