"""A selected piece of the drawing: how it is chosen, and the edits that move or remove it."""

from dataclasses import dataclass

import numpy as np

from core.media.picture import flatten
from core.rigging.edits import Move, PutBack, Remove
from core.rigging.layers import PARTS
from core.rigging.masks import Mask
from core.rigging.selection import Selection, as_path
from core.tract.curves import Points
from studio.style.parts.picking import colour_at, layer_at, layers_showing, region_at
from studio.style.parts.shown_layers import ShownLayers


@dataclass(frozen=True)
class Piece:
    area: Selection  # in the pixels of the shown picture
    clicked: tuple[str, ...] = ()  # the layers whose regions it is, if only clicks made it

    @property
    def is_of_parts(self) -> bool:
        return bool(self.clicked) and set(self.clicked) <= set(PARTS)

    def removal(self, shown: ShownLayers) -> Remove:
        sources = self._sources(shown, with_labels=not self.is_of_parts)
        return Remove(self.area.moved(shown.to_original), sources, shown.density)

    def move(self, shown: ShownLayers, selected: str, target: str) -> Move:
        sources = self._sources(shown)
        if target in PARTS:
            # Labels that cross a piece stay out of it, unless it is a label that is meant.
            from_label = selected in sources and selected not in PARTS
            sources = tuple(name for name in sources if (name in PARTS) != from_label)
        return Move(self.area.moved(shown.to_original), sources, target, shown.density)

    def put_back(self, shown: ShownLayers) -> PutBack | None:
        """None if the piece holds nothing of a shown label."""
        if labels := self.labels(shown):
            return PutBack(self.area.moved(shown.to_original), labels, shown.density)
        return None

    def labels(self, shown: ShownLayers) -> tuple[str, ...]:
        return tuple(name for name in self._sources(shown) if name not in PARTS)

    def _sources(self, shown: ShownLayers, with_labels: bool = True) -> tuple[str, ...]:
        if self.clicked and set(self.clicked).isdisjoint(PARTS):
            return self.clicked
        names = [name for name in shown.editable if with_labels or name in PARTS]
        return layers_showing(shown.stack, names, shown.mask(self.area))


def pick(shown: ShownLayers, points: Points, reach: float, by_colour: bool) -> tuple[Mask, str]:
    """What a lasso or a click takes, and the layer whose region that is, if it is one.

    A lasso no larger than `reach` is a click.
    """
    if np.ptp(points, axis=0).max() > reach:
        return shown.mask(Selection((as_path(points),))), ""
    if by_colour:
        return colour_at(flatten(shown.stack.composite(shown.editable)), points[0], reach), ""
    if name := layer_at(shown.stack, shown.editable, points[0], reach):
        line_width = shown.tracing.anatomy.line_width * shown.tracing.place.scale
        return region_at(shown.stack, name, points[0], line_width), name
    return shown.mask(None), ""
