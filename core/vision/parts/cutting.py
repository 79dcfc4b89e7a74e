"""Cut a picture into the parts that move, and fill in what lies behind them."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from core.media.picture import Picture, blank, lay_over
from core.tract.curves import Points, distances, normals
from core.tract.head import Head
from core.vision.parts.air import TOLERANCE, contrast, cover, unmixed
from core.vision.parts.layers import stacked
from core.vision.parts.repairs import Brush
from core.vision.parts.sheet import Grid, Mask, blend, over, through, touching, under
from core.vision.parts.soft_part import SoftPart
from core.vision.parts.tracing import Tracing

_TISSUE = ("head", "soft_palate", "tongue", "jaw")


@dataclass(frozen=True, eq=False)
class Parts:
    """Pictures on one raster. Tongue and soft palate are textures that run on past their edges."""

    back: Picture
    jaw: Picture
    lower_lip: Picture
    upper_lip: Picture
    tongue: Picture
    soft_palate: Picture
    masks: Mapping[str, Mask]  # what was taken for each part
    scars: list[Points]  # stretches of the palate whose line the tongue took with it


@dataclass(frozen=True, eq=False)
class Cutter:
    """`blur` is the width, in the grid's pixels, of an edge in the original picture."""

    grid: Grid
    tracing: Tracing
    head: Head
    brush: Brush
    blur: float

    def cut(self, whole: Picture, layers: Mapping[str, Picture]) -> Parts:
        """The artist's `layers`, if any, say exactly what a flat picture leaves to guess."""
        page = layers.get("air")
        if page is None:
            air = self.tracing.air.on(self.grid)
        else:
            air, whole = blank(self.grid.size), stacked(layers, _TISSUE)
        if "tongue" in layers and "jaw" in layers:
            back, lower = self._take_layers(layers)
        else:
            region = self._region("lower") & self._zone()
            back, lower = self._lift(whole, air, region, "jaw", self._jaw_seeds())
        tongue, jaw, tongue_mask = self._cut_tongue(lower)
        behind = stacked(layers, ["head"]) if "soft_palate" in layers else air
        velum, back, velum_mask = self._cut_velum(back, behind)

        lip = self.brush.mended("lower_lip", self._region("lower_lip"))
        join = self._join(lip, "lower_lip")
        lower_lip, jaw = through(jaw, lip), through(jaw, ~lip | join)
        seeds = self.grid.stroke([self.head.anatomy.edges["upper_lip"]], 1.5)
        lip = self._region("upper_lip")
        still, upper_lip = self._lift(back, air, lip, "upper_lip", seeds)
        still = blend(still, back, self._join(lip, "upper_lip"))
        if page is not None:
            page, tissue = page.copy(), still
            lay_over(page, tissue)
            still = page

        masks = {"tongue": tongue_mask, "soft_palate": velum_mask, "jaw": jaw[..., 3]}
        masks |= {"lower_lip": lower_lip[..., 3], "upper_lip": upper_lip[..., 3]}
        still = self.brush.filled(still)
        return Parts(still, jaw, lower_lip, upper_lip, tongue, velum, masks, self._scars())

    def _region(self, name: str) -> Mask:
        return over(self.tracing.regions[name].on(self.grid), 128)

    def _zone(self) -> Mask:
        """Where the jaw's movement is not nil."""
        wall, neck = self.head.anatomy.wall, self.head.jaw.neck
        wall = wall[wall[:, 1] < neck]
        return self.grid.polygon(
            np.vstack([wall, (wall[-1, 0], neck), (-200, neck), (-200, wall[0, 1])])
        )

    def _jaw_seeds(self) -> Mask:
        anatomy = self.head.anatomy
        names = ("lower_teeth", "lower_lip", "chin", "jaw_base", "tongue_root")
        body = self.grid.polygon(
            np.vstack([[anatomy.points[name] for name in names], anatomy.tongue[::-1]])
        )
        return self.grid.grow(body, 1) | self.grid.stroke(
            [anatomy.points["vocal_folds"] + np.outer([-1, 1], (4, 0))], 8
        )

    def _take_layers(self, layers: Mapping[str, Picture]) -> tuple[Picture, Picture]:
        back, lower = (
            stacked(layers, ("head", "soft_palate")),
            stacked(layers, ("tongue", "jaw")),
        )
        zone = self.brush.mended("jaw", self._zone())
        lay_over(back, through(lower, ~zone))
        return back, through(lower, zone)

    def _lift(
        self, picture: Picture, air: Picture, region: Mask, part: str, seeds: Mask
    ) -> tuple[Picture, Picture]:
        """The picture with air in place of what is joined to the seeds, and that part alone."""
        x, y, width, height = cv2.boundingRect(self.brush.mended(part, region))
        box = np.s_[y : y + height, x : x + width]
        rest, lifted = picture.copy(), blank(self.grid.size)
        if not width:
            return rest, lifted
        picture, air, reach = picture[box], air[box], self.blur / self.grid.place.scale
        share = cover(picture, air, self.blur)
        inked = over(share, 100)
        solid = touching(inked & region[box], seeds[box])
        # Air that the part encloses is the inside of line art, and hides what passes behind it.
        wide = self.grid.grow(~inked, -1)
        outside = touching(~solid & region[box], self.grid.grow(~region, 0.5)[box] & wide)
        enclosed = ~solid & ~outside & region[box]
        taken = self.grid.blank()
        # JPEG leaves a faint ring round an edge, which would stay behind as a ghost.
        faint = self.grid.grow(solid, 6 * reach) & ~self.grid.grow(
            self.grid.grow(inked & ~solid, -reach), 2 * reach
        )
        faint &= under(contrast(picture, air), 2 * TOLERANCE)
        near = self.grid.grow(solid | enclosed, reach + 0.3)
        taken[box] = (near | faint) & region[box]
        share &= near | ~faint
        taken = self.brush.mended(part, taken)[box]
        share = (share | self.grid.grow(enclosed, reach)) & taken
        lifted[box] = unmixed(picture, air, share, taken)
        rest[box] = blend(picture, air, taken)
        return rest, lifted

    def _join(self, region: Mask, lip: str) -> Mask:
        """The strip along which a lip joins the face. Both keep it, so that no seam opens there."""
        level, away = self.head.anatomy.notches[lip][1], 1 if lip == "lower_lip" else -1
        beyond = [(x, level + away * y) for x, y in ((-99, -0.3), (99, -0.3), (99, 99), (-99, 99))]
        return self.grid.grow(~region, 0.8) & self.grid.polygon(np.array(beyond))

    def _cut_tongue(self, lower: Picture) -> tuple[Picture, Picture, Mask]:
        tongue, anatomy = self.head.tongue, self.head.anatomy
        free = np.vstack([anatomy.underside, anatomy.tongue[1:]])
        soft = SoftPart(self.grid, lower, free, self.tracing.lines["tongue"], self.blur)
        hole = soft.hole(tongue.base)
        left = over(lower[..., 3], 30) & ~hole
        beside = self.grid.grow(hole, 3) | self.grid.stroke([anatomy.tongue[8:-15]], 14)
        hole = self.brush.mended(
            "tongue", hole | self.grid.grow(left & ~touching(left, ~beside), 0.3)
        )
        return soft.texture(tongue.hidden.points[len(tongue.base) :]), through(lower, ~hole), hole

    def _cut_velum(self, back: Picture, behind: Picture) -> tuple[Picture, Picture, Mask]:
        velum, lines, wall = self.head.velum, self.tracing.lines, self.head.anatomy.wall
        soft = SoftPart(self.grid, back, velum.drawn[1:-1], lines["velum"], self.blur)
        edge = wall - normals(wall) * lines["wall"].width / 2
        before_wall = self.grid.polygon(np.vstack([edge, (0, edge[-1, 1]), (0, edge[0, 1])]))
        hole = self.brush.mended("soft_palate", soft.hole(np.zeros((0, 2))) & before_wall)
        if not self.head.anatomy.has_nose:
            hole = self.grid.blank()
        skirt = velum.skirt - (2, 0)
        return soft.texture(skirt), blend(back, behind, cv2.blur(hole, (3, 3))), hole

    def _scars(self) -> list[Points]:
        anatomy = self.head.anatomy
        near = distances(anatomy.palate, anatomy.tongue) < anatomy.line + 1.2
        return [anatomy.palate[i : i + 2] for i in np.flatnonzero(near[:-1] | near[1:])]
