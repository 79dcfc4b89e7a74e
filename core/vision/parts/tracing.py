"""From a picture and its keypoints to exact outlines, line styles and regions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.media.picture import Picture
from core.tract.anatomy import Anatomy, place_head, sketch_anatomy
from core.tract.curves import (
    Points,
    at_shares,
    distances,
    distances_along,
    normals,
    smoothed,
    spaced,
    unit,
)
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine
from core.vision.parts.air import cover, paint_air
from core.vision.parts.edges import Line, snap
from core.vision.parts.pockets import find_pocket
from core.vision.parts.regions import facing_edge, lip_region, lower_region
from core.vision.parts.sheet import Grid, Sheet, over
from core.vision.parts.soft_palate import trace_velum_back

_FINEST = 10.0  # pixels to a millimetre; more adds time and nothing else
_REACH = 3.0  # how far a given contour may lie from the edge that it means


@dataclass(frozen=True, eq=False)
class Tracing:
    """All that is known of a picture whatever the size at which it is shown."""

    place: Affine  # millimetres to the picture's pixels
    anatomy: Anatomy
    air: Sheet
    lines: Mapping[str, Line]  # tongue, palate, velum, wall
    regions: Mapping[str, Sheet]  # lower, lower_lip, upper_lip


def extent(anatomy: Anatomy) -> tuple[Points, Points]:
    """Opposite corners of a box, in millimetres, outside which nothing ever moves."""
    spots = np.vstack([*anatomy.points.values(), anatomy.velum])
    back = max(spots[:, 0].max() + 18, anatomy.wall[:, 0].max() + 4)
    front = anatomy.points["upper_lip"][0] - 26
    top = min(anatomy.velum[:, 1].min(), anatomy.palate[:, 1].min()) - 28
    return np.array([front, top]), np.array([min(back, 170), min(spots[:, 1].max() + 30, 190)])


def trace(
    picture: Picture, keypoints: Keypoints, facing: Facing, air: Picture | None = None
) -> Tracing:
    """`air` is the artist's own background, if the picture came in layers."""
    to_head = place_head(keypoints, facing)
    place = to_head.inverse()
    anatomy = sketch_anatomy(keypoints.moved(to_head))
    anatomy = replace(anatomy, haze=float(np.clip(2 * to_head.scale - 0.6, 0, 1.5)))
    low, high = extent(anatomy)
    sheet = _thinned(Sheet(picture, place), _FINEST)
    ground = paint_air(sheet, anatomy, low, high) if air is None else Sheet(air, place)
    grid = Grid.over(low, high, 4)
    blur = max(1.0, 1.2 * grid.place.scale / place.scale)
    tissue = Sheet(cover(_thinned(sheet, 6).on(grid), ground.on(grid), blur), grid.place)

    anatomy, lines = _trace_roof(sheet, ground, tissue, anatomy)
    anatomy, lines["tongue"] = _trace_tongue(sheet, ground, tissue, anatomy)
    anatomy, regions = _trace_lips(tissue, anatomy, lines["wall"].width)
    return Tracing(place, anatomy, ground, lines, regions)


def _thinned(sheet: Sheet, density: float) -> Sheet:
    if (scale := density / sheet.place.scale) > 0.8:
        return sheet
    pixels = cv2.resize(sheet.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return Sheet(np.asarray(pixels, np.uint8), sheet.place.then(Affine.resizing(scale)))


def _trace_roof(
    sheet: Sheet, air: Sheet, tissue: Sheet, anatomy: Anatomy
) -> tuple[Anatomy, dict[str, Line]]:
    wall, wall_line = _trace_wall(sheet, air, anatomy)
    palate, palate_line = snap(sheet, air, anatomy.palate[::-1], _REACH)
    velum, velum_line = snap(sheet, air, anatomy.velum[::-1], _REACH)
    anatomy = replace(anatomy, wall=wall, palate=palate[::-1], velum=velum[::-1])
    back = (
        trace_velum_back(tissue, anatomy, velum_line.width, wall_line.width)
        if anatomy.has_nose
        else None
    )
    if back is None:
        back = anatomy.velum_back + velum[0] - anatomy.velum_back[0]
        above = anatomy.velum + 5 * normals(anatomy.velum)
        anatomy = replace(
            anatomy, has_nose=anatomy.has_nose and bool(np.median(tissue.at(above)) < 128)
        )
    else:
        # Once more round the whole, so that the uvula's own curve is found.
        whole = snap(
            sheet,
            air,
            np.vstack([anatomy.velum, back[1:]])[::-1],
            0.8 + velum_line.width / 2,
            velum_line,
        )[0][::-1]
        tip = _index_near(whole, anatomy.velum[-1])
        anatomy, back = replace(anatomy, velum=whole[: tip + 1]), whole[tip:]
    # A sliver cannot bend, so the hinge goes back to where the soft palate has some body.
    velum = anatomy.velum
    hinge = min(int(np.argmax(distances(velum, back) > 4.5)), len(velum) // 2)
    if hinge:
        back = back[
            : max(4, int(np.flatnonzero(back[:, 0] >= min(velum[hinge, 0], back[0, 0]))[-1]) + 1)
        ]
    palate = np.vstack([anatomy.palate[:-1], velum[: hinge + 1]])
    anatomy = replace(anatomy, palate=palate, velum=velum[hinge:])
    points = {**anatomy.points, "uvula": back[0], "palate_end": velum[hinge]}
    lines = {"palate": palate_line, "velum": velum_line, "wall": wall_line}
    return replace(anatomy, velum_back=back, points=points), lines


def _trace_wall(sheet: Sheet, air: Sheet, anatomy: Anatomy) -> tuple[Points, Line]:
    """Above the uvula the wall is seldom labelled, so it is followed step by step."""
    known = anatomy.wall[anatomy.wall[:, 1] > anatomy.velum[-1, 1] - 4]
    if len(known) < 20 or not anatomy.has_wall:
        return anatomy.wall, Line()
    wall, line = snap(sheet, air, known[::-1], _REACH)
    for _ in range(12):
        if wall[-1, 1] < anatomy.wall[0, 1]:
            break
        heading = unit(wall[-1] - wall[-5])
        heading = unit(np.array([np.clip(heading[0], -0.7, 0.5), min(heading[1], -0.7)]))
        ahead = np.vstack([wall[-10:], wall[-1] + 4 * heading])
        found = snap(sheet, air, ahead, 1.2 + line.width / 2, line)[0]
        wall = np.vstack([wall, (found if found[-4, 1] < wall[-1, 1] else spaced(ahead, 1))[-4:]])
    return smoothed(spaced(wall[::-1], 1), 1.5), line


def _trace_tongue(
    sheet: Sheet, air: Sheet, tissue: Sheet, anatomy: Anatomy
) -> tuple[Anatomy, Line]:
    top, line = snap(sheet, air, anatomy.tongue, _REACH)
    teeth, tip = anatomy.points["lower_teeth"], anatomy.points["tongue_tip"]
    pocket = find_pocket(tissue, teeth, tip, 1)
    if pocket is None or distances_along(pocket.back)[-1] < 2:
        underside, gum = anatomy.underside + top[0] - anatomy.underside[-1], anatomy.gum
    else:
        underside = pocket.back[::-1] - normals(pocket.back[::-1]) * line.width / 2
        gum = spaced(
            np.vstack([teeth, (pocket.front - normals(pocket.front) * line.width / 2)[2:]]), 1
        )
        whole = smoothed(spaced(np.vstack([underside[:-2], top[1:]]), 0.7), 1.2)
        whole = snap(sheet, air, whole, 0.8 + line.width / 2, line)[0]
        apex = _index_near(whole, tip)
        underside, top = whole[: apex + 1], whole[apex:]

    top = _while_free(tissue, top, line)
    points = {**anatomy.points, "tongue_tip": top[0], "tongue_root": top[-1]}
    points["tongue_body"] = at_shares(top, 0.5)
    return replace(
        anatomy, tongue=top, underside=underside, gum=gum, points=points, line=line.width
    ), line


def _while_free(tissue: Sheet, curve: Points, line: Line) -> Points:
    """Without an end so deep in a crevice that cutting it out would harm the far side."""
    offsets = line.width / 2 + np.array([0.7, 1.0, 1.4])
    beside = tissue.at(curve + offsets[:, None, None] * normals(curve)).max(axis=(0, 2))
    spare = min(12, len(curve) // 3)
    free = np.flatnonzero(beside[-spare - 1 :] < 100)
    return curve[: len(curve) - spare + int(free[-1])] if len(free) else curve


def _trace_lips(
    tissue: Sheet, anatomy: Anatomy, wall_line: float
) -> tuple[Anatomy, dict[str, Sheet]]:
    grid, points = tissue.grid, anatomy.points
    solid = over(tissue.pixels, 128)
    lower = lower_region(grid, solid, anatomy, wall_line)
    regions, notches, edges = {"lower": lower}, dict(anatomy.notches), dict(anatomy.edges)
    for side, half, away in (("upper", ~lower, -1), ("lower", lower, 1)):
        lip, teeth = f"{side}_lip", f"{side}_teeth"
        if pocket := find_pocket(tissue, points[lip], points[teeth], away):
            notches[lip] = pocket.bottom
        else:  # the lip is joined to the tooth from their first touch on
            way = (points[lip] + 1.5 * points[teeth]) / 2.5 + np.outer(
                np.arange(-1.5, 6, 0.25), (0, away)
            )
            joined = Sheet(solid & half, grid.place).at(way)[:, 0] > 128
            notches[lip] = way[joined.argmax()] if joined.any() else notches[lip]
        regions[lip] = (
            lip_region(grid, solid & half, replace(anatomy, notches=notches), side) & half
        )
        for name, part, span in (
            (lip, regions[lip], (-7, 7)),
            (teeth, half & ~regions[lip], (-3, 3)),
        ):
            edge = facing_edge(grid, solid & part, points[name], span, away)
            edges[name] = edges[name] if edge is None else edge
    sheets = {name: Sheet(mask, grid.place) for name, mask in regions.items()}
    return replace(anatomy, notches=notches, edges=edges), sheets


def _index_near(curve: Points, spot: Points) -> int:
    return int(np.clip(np.linalg.norm(curve - spot, axis=1).argmin(), 3, len(curve) - 4))
