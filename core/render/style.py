"""A picture of the mouth with its keypoints: what an artist supplies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from core.media.picture import Picture
from core.render.options import RendererName
from core.rigging.region_of_interest import RegionOfInterest, crop_region_of_interest
from core.rigging.repairs import Repair
from core.rigging.sharpness import has_clean_parts
from core.rigging.tracing import Tracing, trace
from core.runtime.folders import RESOURCES
from core.tract.anatomy import estimate_anatomy
from core.tract.head import Head
from core.tract.keypoints import Facing, Keypoints

STYLES = RESOURCES / "styles"
DEFAULT_STYLE = "textbook"


@dataclass(frozen=True)
class RendererSettings:
    """Which renderer moves a picture. All fields but `name` are for the learned renderer alone."""

    name: RendererName = "auto"
    weights: bytes | None = field(default=None, repr=False)  # None: the shipped ones
    weights_name: str = ""
    device: str = "auto"


@dataclass(frozen=True, eq=False)
class Style:
    picture: Picture
    keypoints: Keypoints
    facing: Facing
    layers: Mapping[str, Picture] = field(default_factory=dict)  # the artist's own, by name
    name: str = ""
    repairs: tuple[Repair, ...] = ()
    # Draws the layers of a vector drawing afresh, at a multiple of its size.
    redraw: Callable[[float], Mapping[str, Picture]] | None = None
    renderer: RendererSettings = field(default_factory=RendererSettings)

    @cached_property
    def is_learned(self) -> bool:
        """Whether the learned renderer draws this style.

        "auto" chooses it for a style with its own weights, or one with no layers, repairs or sharp
        edges.
        """
        if self.renderer.name != "auto":
            return self.renderer.name == "learned"
        if self.renderer.weights is not None:
            return True
        return not (self.layers or self.repairs or self.is_sharp)

    @cached_property
    def is_sharp(self) -> bool:
        return has_clean_parts(self.picture, self.keypoints, self.facing)

    @property
    def is_soft(self) -> bool:
        """Whether the picture is too blurred to trace.

        Its points are then used as given, and nothing in it is taken for a label.
        """
        return self.is_learned and not self.layers and not self.is_sharp

    @cached_property
    def region_of_interest(self) -> RegionOfInterest:
        layers = {"head": self.picture} if self.is_soft else self.layers
        return crop_region_of_interest(self.picture, layers, self.keypoints, self.facing)

    @cached_property
    def tracing(self) -> Tracing:
        tracing = trace(self.region_of_interest, self.keypoints, self.facing)
        if not self.is_soft:
            return tracing
        anatomy = estimate_anatomy(self.keypoints.moved(tracing.place.inverse()))
        return replace(tracing, anatomy=anatomy)

    @cached_property
    def head(self) -> Head:
        return Head(self.tracing.anatomy)


def built_in_styles() -> tuple[str, ...]:
    names = {drawing.parent.name for drawing in STYLES.glob("*/side.svg")}
    return (DEFAULT_STYLE, *sorted(names - {DEFAULT_STYLE}))
