"""Synthetic drawings for the detector: line art, flat colour, medical plates and renderings."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator
from numpy.typing import NDArray

from core.tract.curves import Points, normals
from core.tract.detector_points import (
    CONTOUR_INDICES,
    DETECTOR_POINTS,
    POINT_INDEX,
    SEGMENTATION_CLASSES,
    detector_points_of,
)
from core.training.detector.clutter import draw_annotations, draw_doodles
from core.training.detector.drawing_details import (
    paint_cavities,
    paint_conchae,
    paint_face,
    paint_inner_anatomy,
    paint_larynx,
    paint_surface,
    paint_teeth,
    paint_tongue_texture,
)
from core.training.detector.example import UNKNOWN_PART, DetectorExample
from core.training.synthetic import canvas
from core.training.synthetic.canvas import SIZE, fill, jitter_colour, smooth_noise, stroke
from core.training.synthetic.heads import (
    BACK,
    LOWER_JAW,
    SOFT_PALATE,
    STEP,
    TONGUE,
    UPPER_JAW,
    SyntheticHead,
    random_head,
)
from core.training.synthetic.palettes import DrawingPalette, random_background, random_palette


def random_drawing(random: Generator) -> DetectorExample:
    head, palette = random_head(random), random_palette(random)
    image = random_background(palette, random)
    missing = _paint_head(image, head, palette, random)
    marks, parts = detector_points_of(head.keypoints()), part_map(head)
    shown = np.ones(len(DETECTOR_POINTS))
    shown[[POINT_INDEX[name] for name in missing if name in POINT_INDEX]] = 0
    if "pharynx_wall" in missing:
        shown[CONTOUR_INDICES["pharynx_wall"]] = 0
    if random.random() < 0.4:
        shown[~_trim(image, parts, marks, palette, random)] = 0
    if random.random() < 0.08:
        draw_doodles(image, palette.line, int(random.integers(1, 4)), random)
    if random.random() < 0.7:
        draw_annotations(
            image, marks, palette.line if random.random() < 0.45 else (0, 0, 0), random
        )
    return DetectorExample(image, canvas.to_pixels(marks), parts, shown)


def random_mouthless(random: Generator) -> DetectorExample:
    """Returns a negative example: doodles, sometimes with a profile that is not cut open."""
    palette = random_palette(random)
    image = random_background(palette, random)
    if random.random() < 0.3:  # blotches of every size, as in a photograph
        field = sum(smooth_noise(random, cells) / cells**0.6 for cells in (3, 8, 20, 60))
        steps = random.integers(0, 256, (random.integers(3, 12), 1, 3), np.uint8)
        shades = np.clip(128 + 80 * field, 0, 255).astype(np.uint8)
        image = cv2.applyColorMap(shades, cv2.resize(steps, (1, 256)))
    if random.random() < 0.4:
        head = random_head(random)
        lips = head["upper_lip"][: 4 * STEP], head["lower_face"][2 * STEP :]
        profile = np.vstack([head["skull face"], *lips])
        fill(image, profile, palette.skin)
        stroke(image, profile, palette.line, max(palette.width, 1))
    draw_doodles(image, palette.line, int(random.integers(0, 16)), random)
    return DetectorExample(image, None)


def _paint_head(
    image: MatLike, head: SyntheticHead, palette: DrawingPalette, random: Generator
) -> set[str]:
    """Returns the names of the keypoints and contours that were not drawn."""
    missing = set() if head.has_uvula else {"uvula"}
    sparse = palette.kind == "line" and palette.air == palette.paper and random.random() < 0.4
    no_wall = head.has_uvula and random.random() < (0.45 if sparse else 0.1)
    lips = [head["upper_lip"][4 * STEP :: -1], head["lower_face"][2 * STEP :]]
    fill(image, np.vstack([lips[0], head["nasal_roof wall"], lips[1][::-1]]), palette.air)
    paint_cavities(image, head, palette, random)
    if head.nose != "solid":
        paint_conchae(image, head, palette, random)
    behind = head[BACK]
    if no_wall or random.random() < 0.2:  # just a band of tissue round the airway
        band = head["nasal_roof"] if no_wall else head["nasal_roof wall"]
        behind = np.vstack([band, (band + normals(band) * random.uniform(4, 16))[::-1]])
        behind = np.vstack([behind, head["-face"], head["face"][:1] + (12, 0)])
    lining = [head["face"][-1:], head["upper_lip"][:1], head["-nasal_floor"][:1]]
    tissues = [behind, head[UPPER_JAW], head[LOWER_JAW]]
    if head.nose != "open":
        tissues.append(np.vstack([*lining, head["nasal_roof"][:1]]))
    if head.nose == "solid":
        wall = head["wall"][: (STEP + 2 if head.has_uvula else 2 * STEP + 1)]
        tissues.append(np.vstack([lining[2], head["nasal_roof"], wall, head["soft"][-STEP::-1]]))
    for outline in tissues:
        fill(image, outline, palette.skin)
    fill(image, head[SOFT_PALATE], palette.palate if head.has_uvula else palette.skin)
    tongue = np.vstack([head["underside"][2 * STEP :], head[TONGUE]])
    paint_inner_anatomy(image, head, palette, tissues, random)
    paint_surface(image, head, palette, random)
    if palette.tongue != palette.skin and random.random() < 0.25:
        # A tongue that lies loose in the mouth.
        bed = np.vstack([head["underside tongue"], head["tongue_base"] + (0, random.uniform(2, 9))])
        fill(
            image,
            bed,
            palette.air if random.random() < 0.6 else jitter_colour(palette.tongue, 50, random),
        )
    fill(image, tongue, palette.tongue)
    for outline in (*tissues[:3], head[SOFT_PALATE], tongue):
        if random.random() < {"rendered": 0.45, "line": 0.02}.get(palette.kind, 0.08):
            canvas.tint(image, outline, jitter_colour(palette.tongue, 70, random), random)
        if random.random() < {"rendered": 0.7, "medical": 0.15}.get(palette.kind, 0):
            canvas.shade_relief(image, outline, random)
    paint_tongue_texture(image, head, tongue, palette, random)
    if palette.width:
        faceless = sparse and random.random() < 0.3
        missing |= {"chin", "jaw_base", "nose_tip"} if faceless else set()
        by_hand = random.random() < 0.2
        for curve in _outlines(head, sparse, no_wall, faceless, random):
            if by_hand:
                canvas.stroke_by_hand(image, curve, palette.line, palette.width, random)
            else:
                stroke(image, curve, palette.line, palette.width)
        if random.random() < 0.12:  # a bold outline that highlights the tongue
            bold = palette.line if random.random() < 0.5 else canvas.random_colour(random)
            stroke(image, head["underside tongue"][2 * STEP :], bold, int(random.integers(2, 5)))
        if random.random() < (0.12 if palette.tongue == palette.skin else 0.6):
            stroke(
                image, head["tongue_base"][: random.choice([8, 13])], palette.line, palette.width
            )
    if random.random() < 0.06:  # another sound's tongue, for comparison
        other = head["tongue"] + np.sin(np.linspace(0, np.pi, len(head["tongue"])))[:, None] * (
            random.normal((0, 6), 5)
        )
        canvas.dash(image, other, palette.line)
    missing |= paint_teeth(image, head, palette, random) | paint_larynx(
        image, head, palette, no_wall, random
    )
    paint_face(image, head, palette, random)
    return missing | ({"pharynx_wall"} if no_wall else set())


def _outlines(
    head: SyntheticHead, sparse: bool, no_wall: bool, faceless: bool, random: Generator
) -> list[Points]:
    curves = [head["upper_lip upper_gum hard soft"], head[LOWER_JAW], head["face"]]
    if sparse and random.random() < 0.5:  # the tongue's line stops at its root
        curves[1] = head["-lower_face lower_gum underside tongue"]
    if not sparse and random.random() < 0.6:
        curves.append(head["skull"])
    if faceless:
        curves[1:] = [curves[1][9 * STEP + random.integers(6) :]]
    elif head.nose == "open" and not sparse:
        curves.append(np.vstack([head["nasal_floor"], head["upper_lip"][:1]]))
        curves.append(head["face nasal_roof"])
    else:
        curves.append(head["face upper_lip"])
    if head.nose == "solid":
        start = STEP + 2 if head.has_uvula else 2 * STEP
        hook = head["soft_top"][: 2 * STEP] if head.has_uvula else head["soft"][-1:]
        return [*curves, hook if no_wall else np.vstack([hook, head["wall"][start:]])]
    curves.append(head["soft_top nasal_floor"][: random.integers(8, 30) if sparse else None])
    curves.append(head["nasal_roof"][random.integers(0, 20) if sparse else 0 :])
    if head.nose == "closed" and not sparse:
        curves.append(np.array([head["nasal_floor"][-1], head["nasal_roof"][0]]))
    return curves if no_wall else [*curves, head["wall"]]


def _trim(
    image: MatLike, parts: MatLike, marks: Points, palette: DrawingPalette, random: Generator
) -> NDArray[np.bool_]:
    """Blanks the margins, as a crop would. Returns a mask of the marks that are still inside."""
    lip, uvula, root = (marks[POINT_INDEX[name]] for name in ("upper_lip", "uvula", "tongue_root"))
    low = lip - random.uniform((10, 28), (50, 90))
    high = np.array([uvula[0], root[1]]) + random.uniform((6, -8), (50, 55))
    (left, top), (right, bottom) = canvas.to_pixels(np.array([low, high])).clip(0, SIZE).astype(int)
    paper = palette.paper if random.random() < 0.8 else jitter_colour(palette.paper, 60, random)
    for edge in (np.s_[:top], np.s_[bottom:], np.s_[:, :left], np.s_[:, right:]):
        image[edge], parts[edge] = paper, UNKNOWN_PART
    if random.random() < 0.2:
        cv2.rectangle(image, (left, top), (right, bottom), palette.line)
    return ((marks > low) & (marks < high)).all(axis=1)


def part_map(head: SyntheticHead) -> MatLike:
    parts = np.zeros((SIZE, SIZE), np.uint8)
    shapes = {
        "head": [head[BACK], head[UPPER_JAW], head["upper_tooth"]],
        "soft_palate": [head[SOFT_PALATE]],
        "jaw": [head[LOWER_JAW], head["lower_tooth"]],
        "tongue": [np.vstack([head["underside"][2 * STEP :], head["tongue"]])],
    }
    if head.nose == "solid":
        shapes["head"].append(head["nasal_roof -soft -hard"])
    for part, outlines in shapes.items():
        for outline in outlines:
            fill(parts, outline, (SEGMENTATION_CLASSES.index(part),))
    return parts
