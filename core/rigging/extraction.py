"""Extract a part from a flat picture, leaving air where it was."""

from dataclasses import dataclass

import numpy as np

from core.media.picture import Picture, blank
from core.rigging.masks import Mask, blend, connected_to, mask_above, mask_below, mask_bounds
from core.rigging.matting import (
    COLOUR_TOLERANCE,
    colour_difference,
    estimate_alpha,
    extract_foreground,
)
from core.rigging.metric_image import MetricGrid
from core.rigging.repairs import RepairBrush

_MIN_ALPHA = 100  # of 255: the alpha from which a pixel counts as drawn on
_CRACK = 0.8  # millimetres: half the widest gap in a lip that is closed up


@dataclass(frozen=True, eq=False)
class PartExtractor:
    """Extracts parts on one grid. `blur` is the width of a source edge in the grid's pixels."""

    grid: MetricGrid
    air: Picture
    brush: RepairBrush
    blur: float

    def extract(
        self, picture: Picture, region: Mask, part: str, seeds: Mask
    ) -> tuple[Picture, Picture]:
        """The picture without the part, and the part alone: all in `region` joined to `seeds`."""
        box = mask_bounds(self.brush.apply_to_mask(part, region))
        rest, extracted, taken = picture.copy(), blank(self.grid.size), self.grid.blank()
        if not rest[box].size:
            return rest, extracted
        picture, air, beyond = picture[box], self.air[box], self.grid.grow(~region, 0.5)[box]
        taken[box], alpha = self._mask_and_alpha(picture, air, region[box], beyond, seeds[box])
        taken = self.brush.apply_to_mask(part, taken)[box]
        extracted[box] = extract_foreground(picture, air, alpha & taken, taken)
        rest[box] = blend(picture, air, taken)
        return rest, extracted

    def _mask_and_alpha(
        self, picture: Picture, air: Picture, region: Mask, beyond: Mask, seeds: Mask
    ) -> tuple[Mask, Mask]:
        """The mask of the pixels that belong to a part, and their alpha."""
        grow, soft = self.grid.grow, self.blur / self.grid.place.scale
        alpha = estimate_alpha(picture, air, self.blur)
        inked = mask_above(alpha, _MIN_ALPHA)
        # Where the air fades into the page it may match the lip's colour, which looks like a crack.
        shifted = np.roll(air, round(self.grid.place.scale), axis=1)
        fading = mask_above(colour_difference(air, shifted), COLOUR_TOLERANCE / 2)
        cracks = grow(grow(inked, _CRACK), -_CRACK - soft) & fading
        inked |= cracks
        solid = connected_to(inked & region, seeds)
        # Air that the part encloses is the inside of line art, and hides what passes behind it.
        outside = connected_to(~solid & region, beyond & grow(~inked, -1))
        enclosed = ~solid & ~outside & region
        near = grow(solid | enclosed, soft + 0.3)
        # JPEG leaves a faint ring round an edge, which would stay behind as a ghost.
        faint = grow(solid, 6 * soft) & ~grow(grow(inked & ~solid, -soft), 2 * soft)
        faint &= mask_below(colour_difference(picture, air), 2 * COLOUR_TOLERANCE)
        return (near | faint) & region, alpha & (near | ~faint) | grow(enclosed, soft) | cracks
