"""A picture of the mouth with its keypoints and its layers: what an artist supplies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.media.picture import Picture
from core.render.options import LabelMode, RendererName
from core.render.pointer_choice import PointerChoice
from core.rigging.labels.grouping import holds_all_labels, split_labels
from core.rigging.layered_files import complete_layers
from core.rigging.layers import LayerStack
from core.rigging.sharpness import has_clean_parts
from core.rigging.tracing import Tracing, trace_keypoints, trace_layers
from core.runtime.folders import RESOURCES
from core.runtime.value_cache import cached_by_value
from core.tract.anatomy import align_head
from core.tract.head import Head
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine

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
class VectorSource:
    """An SVG that names its parts, and the map from its pixels to those of the style's picture."""

    svg: bytes = field(repr=False)
    to_picture: Affine


@dataclass(frozen=True, eq=False)
class Style:
    picture: Picture
    keypoints: Keypoints
    facing: Facing
    # The layers that the artist drew or accepted. Without them they are proposed when needed.
    own_layers: LayerStack | None = None
    name: str = ""
    # Draws the layers of a vector drawing afresh, at a multiple of its size.
    redraw: Callable[[float], LayerStack] | None = None
    renderer: RendererSettings = field(default_factory=RendererSettings)
    # Labels, by layer name, that are shown otherwise than the look says.
    label_modes: Mapping[str, LabelMode] = field(default_factory=dict)
    pointers: tuple[PointerChoice, ...] = ()
    vectors: VectorSource | None = None  # if the layers are drawn from it and nothing else

    @classmethod
    def from_layers(cls, stack: LayerStack, keypoints: Keypoints, facing: Facing) -> "Style":
        """The style of layers in which any part may be left unnamed."""
        return cls(stack.composite(), keypoints, facing, complete_layers(stack, keypoints, facing))

    @cached_property
    def is_learned(self) -> bool:
        """Whether the learned renderer draws this style.

        "auto" chooses it for a style with its own weights, or with no layers and no sharp edges.
        """
        if self.renderer.name != "auto":
            return self.renderer.name == "learned"
        return self.renderer.weights is not None or not (self.own_layers or self.is_sharp)

    @cached_property
    def is_sharp(self) -> bool:
        return has_clean_parts(self.picture, self.keypoints, self.facing)

    @property
    def is_soft(self) -> bool:
        """Whether the picture is too blurred to cut. Its points are then used as they are given."""
        return self.is_learned and not self.own_layers and not self.is_sharp

    @cached_property
    def layers(self) -> LayerStack:
        if self.own_layers:
            return split_labels(self.own_layers, 1 / align_head(self.keypoints, self.facing).scale)
        if self.is_soft:
            from core.rigging.labels.separation import head_and_labels

            return head_and_labels(self.picture, self.keypoints, self.facing)
        from core.rigging.proposal import propose_layers

        return propose_layers(self.picture, self.keypoints, self.facing)

    def own_mode(self, label: str) -> LabelMode | None:
        """A label that was split from the layer of all labels has that layer's mode."""
        was_split = self.own_layers and label not in self.own_layers
        shared = (mode for name, mode in self.label_modes.items() if holds_all_labels(name))
        return self.label_modes.get(label) or (next(shared, None) if was_split else None)

    @cached_property
    def tracing(self) -> Tracing:
        if self.is_soft:
            return trace_keypoints(self.keypoints, self.facing)
        return trace_layers(self.layers, self.keypoints, self.facing)

    @cached_property
    def head(self) -> Head:
        return _head_of(self.tracing.anatomy)


_head_of = cached_by_value(0)(Head)


def built_in_styles() -> tuple[str, ...]:
    names = {drawing.parent.name for drawing in STYLES.glob("*/side.svg")}
    return (DEFAULT_STYLE, *sorted(names - {DEFAULT_STYLE}))
