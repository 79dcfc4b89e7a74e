"""Cut a picture into the parts that move, and fill in what lies behind them."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from core.media.picture import Picture, blank
from core.rigging import jaw_masks
from core.rigging.air import page_before_jaw
from core.rigging.edges import TOUCH_DISTANCE
from core.rigging.extraction import PartExtractor
from core.rigging.grain import add_grain
from core.rigging.layers import add_layer, stack_layers
from core.rigging.masks import (
    Mask,
    apply_mask,
    blend,
    connected_to,
    mask_above,
    mask_below,
    mask_bounds,
)
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.repairs import RepairBrush
from core.rigging.shut_lips import trim_lip
from core.rigging.soft_tissue import PartTexture, SoftTissueCutter
from core.rigging.throat import tongue_above_epiglottis
from core.rigging.tracing import Tracing
from core.tract.anatomy import box_corners
from core.tract.curves import distances, normals
from core.tract.head import Head

_TISSUE_LAYERS = ("head", "soft_palate", "tongue", "jaw")
_JOIN_OVERLAP = 1.2  # millimetres by which two pieces of one part overlap


@dataclass(frozen=True, eq=False)
class CutParts:
    """The parts of a picture, all on one grid."""

    back: Picture  # all that stays still, with the moving parts painted out
    throat: Picture | None  # a shaded pharynx, which moves with the jaw behind the tongue
    jaw: Picture
    lower_lip: Picture
    upper_lip: Picture
    tongue: PartTexture
    soft_palate: PartTexture
    masks: Mapping[str, Mask]  # what was taken for each part


@dataclass(frozen=True, eq=False)
class PartCutter:
    """Cuts the parts out on one grid. `blur` is the width of a source edge in the grid's pixels."""

    grid: MetricGrid
    tracing: Tracing
    head: Head
    brush: RepairBrush
    blur: float

    def cut(self, layers: Mapping[str, Picture]) -> CutParts:
        """Cut the layers into parts.

        A flat picture is the one layer `head`. Any other layers are used in place of estimates.
        """
        page = layers.get("air")
        air = self.tracing.air.on(self.grid) if page is None else blank(self.grid.size)
        extractor = PartExtractor(self.grid, air, self.brush, self.blur)
        if "tongue" in layers and "jaw" in layers:
            back, lower = self._take_layers(layers)
        else:
            back, lower = self._extract_jaw(extractor, stack_layers(layers, _TISSUE_LAYERS))
        tongue, jaw, tongue_mask = self._cut_tongue(lower)
        if page is None:
            jaw = self._add_jaw_backing(jaw, air, tongue_mask)
        behind = stack_layers(layers, ["head"]) if "soft_palate" in layers else air
        velum, back, velum_mask = self._cut_velum(back, behind)
        jaw, lower_lip = self._cut_lower_lip(jaw)
        back, upper_lip = self._extract_upper_lip(extractor, back)
        if lip_edges := self.tracing.shut_lip_edges:
            upper_lip = trim_lip(upper_lip, self.grid, lip_edges["upper_lip"])
            lower_lip = trim_lip(lower_lip, self.grid, lip_edges["lower_lip"])
        masks = {"tongue": tongue_mask, "soft_palate": velum_mask, "jaw": jaw[..., 3]}
        masks |= {"lower_lip": lower_lip[..., 3], "upper_lip": upper_lip[..., 3]}

        throat, anatomy = None, self.head.anatomy
        if anatomy.shaded_throat:
            shading = jaw_masks.behind_tongue(self.grid, anatomy, anatomy.tongue[-1, 1])
            throat = apply_mask(jaw, self.grid.grow(shading, _JOIN_OVERLAP))
            jaw = apply_mask(jaw, ~shading)
        if page is None:
            back = add_grain(back, stack_layers(layers, _TISSUE_LAYERS), air, self.grid, anatomy)
        back = self.brush.apply_fills(
            back if page is None else stack_layers({"air": page, "head": back})
        )
        return CutParts(back, throat, jaw, lower_lip, upper_lip, tongue, velum, masks)

    def _region(self, name: str) -> Mask:
        """A traced region on this grid, blurred first so that its coarser pixels do not show."""
        region = self.tracing.regions[name]
        return mask_above(
            MetricImage(cv2.blur(region.pixels, (3, 3)), region.place).on(self.grid), 127
        )

    def _extract_jaw(self, extractor: PartExtractor, whole: Picture) -> tuple[Picture, Picture]:
        grid, anatomy, air = self.grid, self.head.anatomy, extractor.air
        whole, seeds = blend(whole, air, self._region("parting")), jaw_masks.seeds(grid, anatomy)
        region = self._region("lower") & jaw_masks.zone(grid, self.head)
        solid = mask_above(colour_difference(whole, air), COLOUR_TOLERANCE) & region
        region &= ~jaw_masks.backdrop(grid, anatomy, solid, seeds)
        back, lower = extractor.extract(whole, region, "jaw", seeds)
        body = jaw_masks.body(grid, anatomy)
        if anatomy.shaded_throat:
            body |= jaw_masks.behind_tongue(grid, anatomy, self.head.jaw.neck)
        body &= self.brush.apply_to_mask("jaw", body)
        return blend(blend(back, air, body), whole, self._region("seam")), blend(lower, whole, body)

    def _add_jaw_backing(self, jaw: Picture, air: Picture, tongue: Mask) -> Picture:
        """Back a jaw cut from a flat picture with air, where it must hide what passes behind it."""
        grid, anatomy = self.grid, self.head.anatomy
        inside = jaw_masks.within_epiglottis(grid, anatomy, mask_above(jaw[..., 3], 128), tongue)
        backing = blend(
            page_before_jaw(self.tracing.air, anatomy).on(grid), air, inside & self._region("lower")
        )
        return add_layer(backing, jaw)

    def _take_layers(self, layers: Mapping[str, Picture]) -> tuple[Picture, Picture]:
        back = stack_layers(layers, _TISSUE_LAYERS[:2])
        lower = stack_layers(layers, _TISSUE_LAYERS[2:])
        zone = self.brush.apply_to_mask("jaw", jaw_masks.zone(self.grid, self.head))
        return add_layer(back, apply_mask(lower, ~zone)), apply_mask(lower, zone)

    def _cut_lower_lip(self, jaw: Picture) -> tuple[Picture, Picture]:
        region = self.brush.apply_to_mask("lower_lip", self._region("lower_lip"))
        lip = apply_mask(jaw, region)
        return apply_mask(jaw, ~region | self._join(lip, region, "lower_lip")), lip

    def _extract_upper_lip(
        self, extractor: PartExtractor, back: Picture
    ) -> tuple[Picture, Picture]:
        seeds = self.grid.stroke([self.head.anatomy.edges["upper_lip"]], 1.5)
        region = self._region("upper_lip")
        rest, lip = extractor.extract(back, region, "upper_lip", seeds)
        return blend(rest, back, self._join(lip, region, "upper_lip")), lip

    def _join(self, lip: Picture, region: Mask, name: str) -> Mask:
        """The strip along which a lip joins the face. Both keep it, so that no seam opens there.

        It also clears some of the strip in `lip`, in place.
        """
        level, direction = self.head.anatomy.sulci[name][1], 1 if name == "lower_lip" else -1

        def beyond(depth: float) -> Mask:
            ends = np.array([(-99, level + direction * depth), (99, level + direction * 99)])
            return self.grid.polygon(box_corners(*ends))

        join = self.grid.grow(~region, _JOIN_OVERLAP) & beyond(-0.3)
        # A soft edge drawn twice looks swollen, so the lip loses its own where it does not move.
        lip[(join & beyond(6) & mask_below(lip[..., 3], 250)) > 0] = 0
        return join

    def _cut_tongue(self, lower: Picture) -> tuple[PartTexture, Picture, Mask]:
        tongue, anatomy = self.head.tongue, self.head.anatomy
        free = np.vstack([anatomy.underside, anatomy.tongue[1:]])
        cutter = SoftTissueCutter(self.grid, lower, free, self.tracing.lines["tongue"], self.blur)
        hole = cutter.hole(tongue.base)
        # Anything cut along this stretch is the tongue's own soft edge.
        body = tongue_above_epiglottis(anatomy)
        hole |= self.grid.polygon(np.vstack([body, (body + 6 * normals(body))[::-1]]))
        beside = self.grid.grow(hole, 3) | self.grid.stroke([anatomy.tongue[8:-15]], 14)
        hole = self.brush.apply_to_mask(
            "tongue", self._add_fragments(hole, mask_above(lower[..., 3], 30), beside)
        )
        texture = cutter.extract_texture(tongue.drawn, tongue.hidden.points[len(tongue.base) :])
        return texture, apply_mask(lower, ~hole), hole

    def _add_fragments(self, hole: Mask, solid: Mask, beside: Mask) -> Mask:
        """Add to the hole any fragments that it would leave floating in the area `beside` it."""
        box, fragments = mask_bounds(beside, 2), self.grid.blank()
        left = solid[box] & ~hole[box]
        fragments[box] = self.grid.grow(left & ~connected_to(left, ~beside[box]), 0.3)
        return hole | fragments

    def _cut_velum(self, back: Picture, behind: Picture) -> tuple[PartTexture, Picture, Mask]:
        velum, hole = self.head.velum, self.grid.blank()
        cutter = SoftTissueCutter(
            self.grid, back, velum.drawn[1:-1], self.tracing.lines["velum"], self.blur
        )
        if self.head.anatomy.has_nose:
            hole = cutter.hole(np.zeros((0, 2)))
            solid = mask_above(colour_difference(back, behind), 2 * COLOUR_TOLERANCE)
            # What is left at the hinge is not a fragment: it joins the new outline to the old.
            ends = velum.drawn[[0, -1]] + np.outer([1, -1], (0, 3))
            hinge = self.grid.polygon(np.vstack([ends + (0.7, 0), ends[::-1] - (6, 0)]))
            beside = self.grid.grow(hole, 4) & ~self.grid.stroke([ends], 3)
            hole = self._add_fragments(self._clip_at_wall(hole & ~hinge), solid, beside)
            hole = self.brush.apply_to_mask("soft_palate", hole)
        texture = cutter.extract_texture(velum.drawn, velum.skirt - (2, 0))
        return texture, blend(back, behind, cv2.blur(hole, (3, 3))), hole

    def _clip_at_wall(self, hole: Mask) -> Mask:
        """Clip the hole at the pharynx wall.

        Where the soft palate's outline touches the wall's, half of the wall's is cut out too, and
        is drawn again later.
        """
        wall, width = self.head.anatomy.wall, self.tracing.lines["wall"].width
        apart = distances(wall, self.head.velum.drawn) - width
        edge = wall - normals(wall) * (apart > TOUCH_DISTANCE)[:, None] * width / 2
        stubs = (
            self.grid.stroke([wall[apart < 2 * TOUCH_DISTANCE]], 5) if width else self.grid.blank()
        )
        before = self.grid.polygon(np.vstack([edge, (0, edge[-1, 1]), (0, edge[0, 1])]))
        return (hole | stubs) & before
