"""Complete the layers of an artist's file, in which any part may be left unnamed."""

import numpy as np

from core.media.picture import lay_over
from core.rigging.layers import ON_JAW, PARTS, Layer, LayerStack
from core.rigging.masks import apply_mask, blend, mask_above, mask_below
from core.rigging.metric_image import MetricGrid
from core.rigging.outlines import between, nearest_index
from core.rigging.tracing import PlacedLayers, trace_keypoints
from core.tract.anatomy import Anatomy
from core.tract.curves import Points
from core.tract.keypoints import Facing, Keypoints
from core.tract.mapping import Affine

_LIP_LENGTH = 24.0  # millimetres from a lip's edge to where it joins the face
_OVERLAP = 1.2


def complete_layers(stack: LayerStack, keypoints: Keypoints, facing: Facing) -> LayerStack:
    """The stack with the parts that move cut out of the layers that hold them."""
    tracing = trace_keypoints(keypoints, facing)
    if not _names_its_parts(PlacedLayers(stack, tracing.place), tracing.anatomy):
        stack = _with_proposed_parts(stack, keypoints, facing)
    for lip, base, direction in (("upper_lip", "head", -1), ("lower_lip", "jaw", 1)):
        if lip not in stack and base in stack:
            region = _lip_region(
                PlacedLayers(stack, tracing.place), tracing.anatomy, lip, direction
            )
            stack = _split(stack, base, lip, region, tracing.place)
    return stack


def _names_its_parts(layers: PlacedLayers, anatomy: Anatomy) -> bool:
    """Whether the moving parts have their own layers, and the head's leaves the mouth empty."""
    needed = ("tongue", "jaw", "soft_palate")[: 2 + anatomy.has_nose]
    in_mouth = layers.opacity(("head",), anatomy.tongue[10:-10]).mean()
    return all(name in layers.stack for name in needed) and bool(in_mouth < 0.5)


def _with_proposed_parts(stack: LayerStack, keypoints: Keypoints, facing: Facing) -> LayerStack:
    """Cut the whole picture as a flat one, and put the artist's own parts back in their place."""
    from core.rigging.proposal import propose_layers

    proposed = propose_layers(stack.composite(PARTS), keypoints, facing, find_labels=False)
    own: dict[str, Layer | None] = {name: stack[name] for name in stack.names if name != "head"}
    if "jaw" in stack:
        own = dict.fromkeys((*ON_JAW, "lower_lip")) | own
    moving = [name for name in stack.names if name in PARTS[2:]]
    if "air" not in stack and "air" in proposed and moving:
        # The artist has drawn what lies behind these parts, so it need not be painted in.
        air, box = proposed["air"], proposed["air"].box
        behind = mask_above(stack.composite(moving, box)[..., 3].copy(), 0)
        own["air"] = Layer(box.x, box.y, blend(air.pixels, stack.composite(["head"], box), behind))
    return proposed.changed(own)


def _lip_region(layers: PlacedLayers, anatomy: Anatomy, lip: str, direction: int) -> Points:
    """All that lies in front of the teeth and gum. `direction` is 1 for the lower lip."""
    tip, teeth = anatomy.points[lip], anatomy.points[lip.replace("lip", "teeth")]
    opening = (tip + 2 * teeth) / 3
    sulcus = opening + (0, 4 * direction)
    outline = layers.outline("jaw" if direction == 1 else "head", tip)
    if outline is not None:
        # The sulcus is the bottom of the pocket between the lip and the teeth.
        ends = nearest_index(outline, tip), nearest_index(outline, teeth)
        pocket = between(outline, *ends[::direction])
        if 4 < len(pocket) < 140:
            sulcus = pocket[np.argmax(pocket[:, 1] * direction)]
    depth = tip[1] + direction * max(_LIP_LENGTH, (sulcus[1] - tip[1]) * direction + 7)
    gum = (sulcus[0] + 0.3 * abs(depth - sulcus[1]), depth)
    start, front = opening[1] - 8 * direction, tip[0] - 14
    path = [(opening[0], start), opening]
    if outline is not None and 4 < len(pocket) < 140:
        # Up the middle of the pocket, level by level.
        levels = np.linspace(opening[1], sulcus[1], 8)[1:-1]
        bottom = int(np.argmax(pocket[:, 1] * direction))
        sides = pocket[: bottom + 1], pocket[bottom:]
        for level in levels:
            path.append((np.mean([s[np.abs(s[:, 1] - level).argmin(), 0] for s in sides]), level))
    return np.array([*path, sulcus, gum, (front, depth), (front, start)])


def _split(stack: LayerStack, base: str, part: str, region: Points, place: Affine) -> LayerStack:
    """Move a region of a layer to a layer of its own. Both keep a strip along the cut."""
    layer = stack[base]
    grid = MetricGrid(layer.box.size, place.then(Affine.zoom(1, (-layer.x, -layer.y))))
    mask = grid.polygon(region)
    taken = apply_mask(layer.pixels, mask)
    # Only opaque pixels are shared: a soft edge drawn twice looks swollen.
    shared = grid.stroke([region[-4:-1]], 2 * _OVERLAP) & ~mask_below(taken[..., 3].copy(), 255)
    rest = apply_mask(layer.pixels, ~mask)
    lay_over(rest, apply_mask(taken, shared))
    return stack.changed(
        {base: Layer.trimmed(rest, layer.x, layer.y), part: Layer.trimmed(taken, layer.x, layer.y)}
    )
