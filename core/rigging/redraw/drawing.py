"""Write our head as a layered SVG, in an artist's proportions and colours."""

import json
import re
from collections.abc import Callable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from core.media.picture import Picture
from core.media.svg import NAMESPACE, NUMBER
from core.rigging.redraw.palette import Palette, choose_palette
from core.rigging.redraw.proportions import fit_proportions
from core.rigging.redraw.sampling import sample_picture
from core.rigging.segmentation import segment
from core.runtime.folders import RESOURCES
from core.tract.anatomy import align_head, estimate_anatomy
from core.tract.curves import Points
from core.tract.keypoints import Facing, Keypoints, Track
from core.tract.mapping import Affine
from core.tract.points_file import read_points, track_to_dict

SIDE = 1080  # pixels
_TEMPLATE = RESOURCES / "redraw"
# Points of our head that the page must show: before the nose, the brow, the nape, the windpipe.
_SHOWN = np.array([(-46.0, -38.0), (0, -84), (134, 20), (66, 97), (43, 95)])

Move = Callable[[Points], Points]


def redraw(picture: Picture, keypoints: Keypoints, facing: Facing) -> bytes:
    """An SVG with a group for each part of the head, and with its own keypoints as metadata."""
    to_head = align_head(keypoints, facing)
    theirs, parts = keypoints.moved(to_head), segment(picture, keypoints, facing)
    samples = sample_picture(picture, to_head.inverse(), parts, estimate_anatomy(theirs))
    return draw_head(theirs, facing, choose_palette(samples))


def draw_head(theirs: Keypoints, facing: Facing, palette: Palette) -> bytes:
    """Draw our head in the proportions of keypoints that `align_head` has put in millimetres."""
    ours = read_points(_TEMPLATE / "points.json").frames[0]
    warp, mirror = fit_proportions(ours, theirs), (1 if facing == "left" else -1, 1)

    def move(points: Points) -> Points:
        return warp(points) * mirror

    root = ElementTree.parse(_TEMPLATE / "head.svg").getroot()
    _paint(root, palette)
    for element in root.iter():
        _reshape(element, move)
    _inline_shapes(root)
    to_pixels = _set_page(root, move(_SHOWN))
    track = Track(SIDE, SIDE, facing, (ours.moved(move).moved(to_pixels),))
    notes = Element("metadata", id="tonguetip")
    notes.text = json.dumps(track_to_dict(track))
    root.insert(1, notes)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8"))


def _paint(element: Element, palette: Palette) -> None:
    """Fill in the palette's values, and remove what is drawn for features that it lacks."""
    element.tag = element.tag.rpartition("}")[2]
    for name, value in element.items():
        if value.startswith("var(--"):
            element.set(name, palette.values[value.removeprefix("var(--").removesuffix(")")])
    for child in list(element):
        feature = child.attrib.pop("class", None)
        if painted := feature is None or feature in palette.features:
            _paint(child, palette)
        if not painted or (child.tag == "g" and not len(child)):
            element.remove(child)


def _reshape(element: Element, move: Move) -> None:
    if path := element.get("d"):
        element.set("d", _moved_path(path, move))
    for names in (("x1", "y1"), ("x2", "y2"), ("cx", "cy")):
        if names[0] in element.attrib:
            point = move(np.array([[float(element.attrib[name]) for name in names]]))[0]
            element.attrib.update(zip(names, map(_number, point), strict=True))


def _moved_path(path: str, move: Move) -> str:
    """Handles move as the map does at their own node, so that a smooth node stays smooth."""
    points = np.array(re.findall(NUMBER, path), float).reshape(-1, 2)
    to_node = {"M": [0], "L": [0], "C": [-1, 1, 0], "Z": []}
    steps = [step for command in re.findall("[A-Z]", path) for step in to_node[command]]
    nodes = points[np.arange(len(points)) + steps]
    moved = move(nodes)
    moved += 100 * (move(nodes + (points - nodes) / 100) - moved)
    numbers = map(_number, moved.ravel())
    return re.sub(NUMBER, lambda _: next(numbers), " ".join(path.split()))


def _inline_shapes(root: Element) -> None:
    """Make each `use` a path of its own, which any drawing program can edit where it lies."""
    shapes = {f"#{path.get('id')}": path for path in root.findall("defs/path")}
    for use in root.findall(".//use"):
        use.tag = "path"
        use.set("d", shapes[use.attrib.pop("href")].attrib["d"])
    for definitions in root.findall("defs"):
        definitions[:] = [child for child in definitions if child.tag != "path"]


def _set_page(root: Element, shown: Points) -> Affine:
    """Make the page a square round these points, and return the map to its pixels."""
    low, high = shown.min(axis=0), shown.max(axis=0)
    side = float(np.ceil((high - low).max()))
    x, y = np.round((low + high - side) / 2).tolist()
    box = dict(zip(("x", "y", "width", "height"), map(_number, (x, y, side, side)), strict=True))
    root.attrib.update(
        xmlns=NAMESPACE, width=str(SIDE), height=str(SIDE), viewBox=" ".join(box.values())
    )
    for page in root.iter("rect"):
        page.attrib.update(box)
    return Affine.zoom(SIDE / side, -np.array([x, y]) * SIDE / side - 0.5)


def _number(value: float) -> str:
    return f"{round(value, 2):g}"
