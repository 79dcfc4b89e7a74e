"""Cut a picture into the parts that move, and fill in what lies behind them."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from core.media.picture import Picture, blank, lay_over
from core.tract.curves import Points, distances, normals
from core.tract.head import Head
from core.vision.parts.air import cover
from core.vision.parts.layers import stacked
from core.vision.parts.repairs import Brush
from core.vision.parts.sheet import Grid, Mask, blend, through, touching
from core.vision.parts.tracing import Tracing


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
        """`layers` are the artist's own, if any; they say exactly what a flat picture leaves to guess."""
        air = layers["air"] if "air" in layers else self.tracing.air.on(self.grid)
        if "tongue" in layers and "jaw" in layers:
            back, lower = self._take_layers(layers)
        else:
            back, lower = self._lift(
                whole, air, self._region("lower") & self._zone(), "jaw", self._jaw_seeds()
            )
        tongue, jaw, tongue_mask = self._cut_tongue(lower)
        behind = stacked(layers, ("air", "head")) if "soft_palate" in layers else air
        velum, back, velum_mask = self._cut_velum(back, behind)

        lip = self.brush.mended("lower_lip", self._region("lower_lip"))
        lower_lip = through(jaw, lip | self._overlap(lip, "lower_lip"))
        jaw = through(jaw, ~lip)
        seeds = self.grid.stroke([self.head.anatomy.edges["upper_lip"]], 1.5)
        region = self._region("upper_lip")
        still, upper_lip = self._lift(back, air, region, "upper_lip", seeds)
        lay_over(upper_lip, through(back, self._overlap(upper_lip[..., 3], "upper_lip")))

        masks = {"tongue": tongue_mask, "soft_palate": velum_mask, "jaw": jaw[..., 3]}
        masks |= {"lower_lip": lower_lip[..., 3], "upper_lip": upper_lip[..., 3]}
        return Parts(
            self.brush.filled(still), jaw, lower_lip, upper_lip, tongue, velum, masks, self._scars()
        )

    @property
    def _margin(self) -> float:
        """Millimetres past an outline that its soft edge, and the error in tracing it, may reach."""
        return 0.3 + 1.3 * self.blur / self.grid.place.scale

    def _region(self, name: str) -> Mask:
        return cv2.compare(self.tracing.regions[name].on(self.grid), 128, cv2.CMP_GE)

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
            stacked(layers, ("air", "head", "soft_palate")),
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
        inked = cv2.compare(share, 100, cv2.CMP_GT) & region[box]
        solid = touching(inked, seeds[box])
        # Air that the part encloses is the inside of line art, and hides what passes behind it.
        outside = touching(~solid & region[box], (self.grid.grow(~region, 0.5) & region)[box])
        enclosed = ~solid & ~outside & region[box]
        taken = self.grid.blank()
        taken[box] = self.grid.grow(solid | enclosed, reach + 0.3) & region[box]
        taken = self.brush.mended(part, taken)[box]
        share = (share | self.grid.grow(enclosed, reach)) & taken
        lifted[box] = cv2.subtract(through(picture, taken), through(air, ~share & taken))
        lifted[box] = cv2.min(lifted[box], cv2.merge([lifted[box][..., 3]] * 4))
        rest[box] = blend(picture, air, taken)
        return rest, lifted

    def _overlap(self, lip: Mask, name: str) -> Mask:
        """A strip of the flesh beside a lip's join, so that no seam opens there."""
        notch, away = self.head.anatomy.notches[name], 1 if name == "lower_lip" else -1
        strip = self.grid.stroke([notch + np.outer([2.5, 40], (0.3, away))], 2)
        return strip & self.grid.grow(lip, 0.6) & ~lip

    def _hole(self, free: Points, closing: Points, line: float, part: str) -> Mask:
        """A soft part with its outline, but for the outline's ends, where the new one joins on."""
        width = line + 2 * self._margin
        along = np.linalg.norm(free[:, None] - free[[0, -1]], axis=2).min(axis=1) > width / 2 + 0.3
        hole = self.grid.polygon(np.vstack([free, closing])) | self.grid.stroke(
            [free[along]], width
        )
        return self.brush.mended(part, hole)

    def _texture(self, picture: Picture, free: Points, closing: Points, line: float) -> Picture:
        """The inside of a soft part without its outline, carried on outward in every direction."""
        inset = line + 2 * (0.1 + self.blur / self.grid.place.scale)
        whole = self.grid.polygon(np.vstack([free, closing]))
        inside = whole & ~self.grid.stroke([free], inset)
        x, y, width, height = cv2.boundingRect(self.grid.grow(whole, 4))
        box, texture = np.s_[y : y + height, x : x + width], blank(self.grid.size)
        if inside.any():
            nearest = cv2.distanceTransformWithLabels(
                ~inside[box], cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
            )[1]
            known = picture[box].view(np.uint32)[inside[box] > 0]
            spread = known[nearest - 1].view(np.uint8)
            texture[box] = blend(cv2.blur(spread, (3, 3)), spread, inside[box])
        return texture

    def _cut_tongue(self, lower: Picture) -> tuple[Picture, Picture, Mask]:
        tongue, line = self.head.tongue, self.tracing.lines["tongue"].width
        anatomy = self.head.anatomy
        free = np.vstack([anatomy.underside, anatomy.tongue[1:]])
        hole = self._hole(free, tongue.base, line, "tongue")
        left = cv2.compare(lower[..., 3], 30, cv2.CMP_GT) & ~hole
        slivers = left & ~touching(
            left, ~self.grid.grow(hole, 3) & ~self.grid.stroke([anatomy.tongue[8:-15]], 14)
        )
        hole |= self.grid.grow(slivers, 0.3)
        skirt = tongue.hidden.points[len(tongue.base) :]
        return self._texture(lower, free, skirt, line), through(lower, ~hole), hole

    def _cut_velum(self, back: Picture, behind: Picture) -> tuple[Picture, Picture, Mask]:
        velum, lines, wall = self.head.velum, self.tracing.lines, self.head.anatomy.wall
        edge = wall - normals(wall) * lines["wall"].width / 2
        hole = self._hole(velum.drawn, np.zeros((0, 2)), lines["velum"].width, "soft_palate")
        hole &= self.grid.polygon(np.vstack([edge, (0, edge[-1, 1]), (0, edge[0, 1])]))
        texture = self._texture(back, velum.drawn, velum.skirt, lines["velum"].width)
        return texture, blend(back, behind, cv2.blur(hole, (3, 3))), hole

    def _scars(self) -> list[Points]:
        anatomy = self.head.anatomy
        near = distances(anatomy.palate, anatomy.tongue) < anatomy.line + 2 * self._margin
        return [anatomy.palate[i : i + 2] for i in np.flatnonzero(near[:-1] | near[1:])]
