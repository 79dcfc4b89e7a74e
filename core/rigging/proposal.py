"""Propose the layers of a flat picture. The artist may change any of them afterwards."""

import cv2
import numpy as np

from core.media.box import Box
from core.media.picture import Picture, size_of
from core.rigging.back_teeth import back_teeth
from core.rigging.cutting import complete_outline, cut_part, own_pixels
from core.rigging.fills import edges_of
from core.rigging.inpainting import (
    AirColours,
    air_at_lips,
    blend_at_lips,
    inpaint_air,
    marks_on,
    smooth_air,
    spread_air,
)
from core.rigging.labels.leftovers import lift_leftovers
from core.rigging.labels.separation import lift_labels, named_labels
from core.rigging.layers import PARTS, Layer, LayerStack
from core.rigging.masks import (
    Mask,
    apply_mask,
    blend,
    connected_to,
    mask_above,
    mask_equal,
    nearest_pixels,
)
from core.rigging.matting import COLOUR_TOLERANCE, colour_difference
from core.rigging.mending import mend_outline
from core.rigging.metric_image import MetricImage
from core.rigging.part_map import DENSITY, PartScores
from core.rigging.part_outlines import PartOutline, outline_parts
from core.rigging.remnants import remnants_in
from core.rigging.segmentation import segment
from core.rigging.tracing import trace_keypoints
from core.rigging.windpipe import join_windpipe
from core.tract.anatomy import Anatomy, box_corners, moving_bounds
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine
from core.vision.margins import with_standard_margin

_FRINGE = 0.5  # millimetres outside an outline, and a pixel more, that belong to its part
_STRAY = 2.5  # a mark in the air that lies wholly this near a part is a piece of its line
_OPEN_AIR = 2.2  # air that is this far from any tissue is no mere pocket
_RINGING = 1.0  # millimetres, and three pixels more, round an edge that compression disturbs
_PALER = 40  # of 255, in any channel: more than the air's own shading
_MOVING = tuple(part for part in PARTS[2:] if part != "upper_teeth")
_MARGIN = 4.0  # millimetres round a part's outline that hold all of its pixels


def propose_layers(
    picture: Picture, keypoints: Keypoints, facing: Facing, find_labels: bool = True
) -> LayerStack:
    """The layers do not depend on the picture's blank margin, which all goes to the air."""
    framed, content, corner = with_standard_margin(picture)
    inner, moved = content.moved(*(-corner).tolist()), keypoints.moved(lambda at: at - corner)
    stack = _cut(framed, inner, moved, facing, find_labels).cropped(inner)
    air = picture.copy()
    air[content.area] = stack.composite(["air"])
    stack = stack.cropped(Box(-content.x, -content.y, *size_of(picture)))
    return stack.changed({"air": Layer.trimmed(air)})


def _cut(
    picture: Picture, content: Box, keypoints: Keypoints, facing: Facing, find_labels: bool
) -> LayerStack:
    tracing = trace_keypoints(keypoints, facing)
    anatomy, canvas = tracing.anatomy, Box(0, 0, *size_of(picture))
    box = _box_around(box_corners(*moving_bounds(anatomy)), tracing.place, 0, canvas)
    bare, labels = (
        lift_labels(picture, keypoints, facing, content) if find_labels else (picture, {})
    )
    image = _within(MetricImage(bare, tracing.place), box)
    content = content.within(box).moved(-box.x, -box.y)
    scores = PartScores.of(segment(bare, keypoints, facing), anatomy)
    outlines, image, smooth = _outlines(scores, image, content)
    changed = mask_above(colour_difference(picture[box.area], image.pixels), COLOUR_TOLERANCE)
    repainted = MetricImage(image.grid.grow(changed, 1), image.place)
    outlines = [mend_outline(outline, image, repainted, anatomy) for outline in outlines]
    parts, colours, smooth, owners = _cut_parts(outlines, image, content, smooth, anatomy)
    parts = _with_still_pixels(parts, image, repainted.pixels)
    drawn = MetricImage(blend(image.pixels, parts.composite(), repainted.pixels), image.place)
    parts = join_windpipe(parts, drawn, smooth, anatomy)
    air = blend_at_lips(MetricImage(parts.composite(["air"]), image.place), colours, anatomy)
    plain = blend_at_lips(MetricImage(smooth, image.place), colours, anatomy)
    del colours
    if labels:
        air, leftovers = lift_leftovers(MetricImage(air, image.place), smooth, anatomy)
        lifted = Layer.trimmed(leftovers, box.x, box.y)
        labels = named_labels([*labels.values(), *([lifted] if lifted else [])])
    remnants = remnants_in(MetricImage(air, image.place), plain, owners, anatomy)
    parts = parts.changed({"air": Layer.trimmed(blend(air, plain, remnants))})
    # Nothing moves outside the box, so all that lies there stays with the head.
    head = bare.copy()
    head[box.area] = parts.composite(["head"])
    placed = parts.cropped(canvas.moved(-box.x, -box.y))
    return placed.changed({"head": Layer.trimmed(head), **labels})


def _outlines(
    scores: PartScores, image: MetricImage, content: Box
) -> tuple[list[PartOutline], MetricImage, Picture]:
    """The parts' outlines, the image without back teeth, and a first estimate of the air."""
    anatomy, owners = scores.anatomy, scores.likeliest().on(image.grid, cv2.INTER_NEAREST)
    colours = spread_air(image, _visible_air(owners, image, 1), content, anatomy)
    smooth = smooth_air(image, colours, mask_above(owners, 0), anatomy)
    marks = MetricImage(marks_on(image.pixels, smooth), image.place).downsample(2 * DENSITY)
    air = MetricImage(smooth, image.place)
    seen, behind = (each.downsample(DENSITY).on(scores.grid) for each in (image, air))
    rise = cv2.subtract(seen, behind)[..., :3].max(axis=2)
    parts = scores.part_map(
        mask_above(marks.on(scores.grid), 60), edges_of(seen), mask_above(rise, _PALER)
    )
    if (teeth := back_teeth(parts, mask_above(rise, 2 * _PALER), anatomy)).any():
        hidden = mask_above(MetricImage(teeth, parts.place).on(image.grid), 60)
        image = MetricImage(blend(image.pixels, smooth, hidden), image.place)
    return outline_parts(parts, image, air, anatomy), image, smooth


def _cut_parts(
    outlines: list[PartOutline],
    image: MetricImage,
    content: Box,
    rough_air: Picture,
    anatomy: Anatomy,
) -> tuple[LayerStack, AirColours, Picture, Mask]:
    """The layers on the image's grid, the air's colours, the plain air and each pixel's part."""
    owners, visible, tissue = _assign_pixels(outlines, image, rough_air)
    seen = MetricImage(blend(rough_air, image.pixels, visible), image.place)
    # Remnants would tint the air that is painted in round them.
    colours = spread_air(
        image, visible & ~remnants_in(seen, rough_air, owners, anatomy), content, anatomy
    )
    smooth = smooth_air(image, colours, tissue, anatomy)
    ringing = image.grid.grow(tissue, _RINGING + 3 / image.place.scale)
    ringing &= ~image.grid.grow(marks_on(image.pixels, smooth) & visible, 1)
    air = inpaint_air(image, visible & ~ringing, smooth, anatomy)
    owners &= ~air_at_lips(image, colours, anatomy) | tissue
    layers = {part: _cut_layer(part, outlines, image, air, owners) for part in PARTS[1:]}
    stack = LayerStack(image.grid.size, {}).changed({"air": Layer.trimmed(air), **layers})
    return _uncovered_head(stack, outlines, image), colours, smooth, owners


def _uncovered_head(
    parts: LayerStack, outlines: list[PartOutline], image: MetricImage
) -> LayerStack:
    """Take from the head any of the tongue that it was given before that outline was mended."""
    tongue = [outline for outline in outlines if outline.part == "tongue"]
    if not tongue:
        return parts
    inside = image.grid.grow(image.grid.polygon(tongue[0].points), -tongue[0].line.width - _FRINGE)
    return parts.changed({"head": Layer.trimmed(apply_mask(parts.composite(["head"]), ~inside))})


def _with_still_pixels(parts: LayerStack, image: MetricImage, repainted: Mask) -> LayerStack:
    """Give the air and the head the artist's pixels wherever no moving part or label lay near."""
    moving = cv2.extractChannel(parts.composite(_MOVING), 3)
    near = image.grid.grow(mask_above(moving, 0), _STRAY) | repainted
    wrong = mask_above(colour_difference(parts.composite(), image.pixels), 2) & ~near
    head = parts.composite(["head"])
    # What lies in the head's soft edge goes to the air, so that the head does not grow.
    in_head = mask_above(cv2.extractChannel(head, 3), 127)
    head = cv2.copyTo(cv2.copyTo(image.pixels, in_head), wrong, head)
    air = cv2.copyTo(image.pixels, wrong & ~in_head, parts.composite(["air"]))
    return parts.changed({"air": Layer.trimmed(air), "head": Layer.trimmed(head)})


def _box_around(points: np.ndarray, place: Affine, margin: float, within: Box) -> Box:
    pixels = place(points)
    low, high = pixels.min(axis=0), pixels.max(axis=0) + 1
    reach = margin * place.scale
    return Box.between(*(low - reach), *(high + reach)).within(within)


def _within(image: MetricImage, box: Box) -> MetricImage:
    pixels = np.ascontiguousarray(image.pixels[box.area])
    return MetricImage(pixels, image.place.then(Affine.zoom(1, (-box.x, -box.y))))


def _visible_air(owners: Mask, image: MetricImage, margin: float) -> Mask:
    """The pixels at least `margin` from the tissue, or along the middle of a narrower gap."""
    tissue = mask_above(owners, 0)
    apart = cv2.distanceTransform(~tissue, cv2.DIST_L2, 5)
    far = margin * image.place.scale + 1
    widest = cv2.dilate(apart, np.ones((2 * round(far) + 1,) * 2, np.uint8))
    least = max(0.5 * far, 1.5)
    clear = np.uint8(255) * (apart > np.clip(0.75 * widest, least, max(far, least)))
    # A small pocket within the parts that move may be a mistake, which must not stay behind.
    still = ~image.grid.grow(mask_above(owners, PARTS.index("head")), _MARGIN)
    return connected_to(~tissue, mask_above(apart, _OPEN_AIR * image.place.scale) | still) & clear


def _assign_pixels(
    outlines: list[PartOutline], image: MetricImage, smooth: Picture
) -> tuple[Mask, Mask, Mask]:
    """Each pixel's index in `PARTS`, counting soft edges, and the masks of air and tissue."""
    grid = image.grid
    owners = grid.blank()
    for index, part in enumerate(PARTS):
        if shapes := [outline.points for outline in outlines if outline.part == part]:
            owners[grid.soft_polygons(shapes) > 127] = index
    tissue = mask_above(owners, 0)
    visible = _visible_air(owners, image, _FRINGE)
    marks = marks_on(image.pixels, smooth) & visible
    visible &= ~grid.grow(marks & ~connected_to(marks, ~grid.grow(tissue, _STRAY)), 0.4)
    if tissue.any():
        owners = owners[tissue > 0][nearest_pixels(tissue)] & ~visible
    return owners, visible, tissue


def _cut_layer(
    part: str, outlines: list[PartOutline], image: MetricImage, air: Picture, owners: Mask
) -> Layer | None:
    own = [outline for outline in outlines if outline.part == part]
    if not own:
        return None
    completed = [complete_outline(outline) for outline in own]
    points = np.vstack([outline.points for outline in completed])
    box = _box_around(points, image.place, _MARGIN, Box(0, 0, *image.grid.size))
    if not min(box.size):
        return None
    fringe = mask_equal(owners[box.area], PARTS.index(part))
    behind = np.ascontiguousarray(air[box.area])
    image, line = _within(image, box), own[0].line
    fringe &= own_pixels(image, behind, completed, line)
    return Layer.trimmed(
        cut_part(image, behind, completed, line, fringe, part == "tongue"), *box[:2]
    )
