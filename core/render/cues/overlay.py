"""The cues that are drawn over the side view."""

from collections.abc import Collection

import numpy as np
from PySide6.QtGui import QPainter

from core.animation.clip import Clip
from core.animation.contact import tongue_gaps
from core.render.cues import air, signs
from core.render.cues.airway import Airway, Course
from core.render.cues.ink import Palette, palette
from core.tract.curves import smoothstep
from core.tract.head import Shape
from core.tract.mapping import Affine
from core.tract.pose import Pose

CUE_TITLES = {
    "voicing": "Vibrating vocal folds",
    "airflow": "Air through mouth or nose",
    "friction": "Friction at a narrow gap",
    "pressure": "Pressure and the puff of aspiration",
    "lateral": "Air round the sides of the tongue",
    "place": "Place of articulation",
    "labels": "Names of the parts",
    "vowel_chart": "Vowel chart",
    "palate": "Palate from below",
}
CUES = tuple(CUE_TITLES)
DEFAULT_CUES = frozenset(CUES) - {"labels", "vowel_chart", "palate"}

FAINT = 0.02


def cue_bounds(shape: Shape) -> tuple[int, int, int, int]:
    """The pixels that the cues of any pose stay within."""
    lips = (
        shape.points["upper_lip"]
        + np.array([-22 if shape.facing == "left" else 22, 0]) * shape.scale
    )
    spots = np.vstack([lips, shape.nasal, shape.points["vocal_folds"], shape.roof])
    (x0, y0), (x1, y1) = spots.min(axis=0), spots.max(axis=0)
    margins = np.array([-10, -6, 10, 19]) * shape.scale
    x0, y0, x1, y1 = (np.array([x0, y0, x1, y1]) + margins).round().astype(int).tolist()
    return x0, y0, x1, y1


def paint_cues(
    painter: QPainter,
    shape: Shape,
    pose: Pose,
    clip: Clip | None,
    time: float,
    cues: Collection[str],
    dark: bool,
) -> None:
    """The painter is in the shape's pixels, and `time` in seconds at natural speed."""
    scales = np.array([shape.scale if shape.facing == "left" else -shape.scale, shape.scale])
    airway = Airway(shape.placed(Affine(np.eye(2, 3) / scales[:, None])))
    colours, opacity = palette(dark), painter.opacity()
    spots = airway.spots(clip.place) if clip else []

    def shown(cue: str, strength: float) -> bool:
        painter.setOpacity(opacity * min(strength, 1))
        return cue in cues and strength > FAINT

    painter.save()
    painter.scale(*scales)
    for spot, gap in spots:
        if shown("place", float(smoothstep(11, 6, gap))):
            signs.paint_place(painter, spot, colours)
    stopped = max(pose.friction, pose.pressure) > FAINT
    source = airway.mouth.distance_to(spots[-1][0]) if spots and stopped else None
    sides = pose.side_opening > 0.3
    puffing = "pressure" in cues and pose.puff > 0.3
    if shown("airflow", 1.6 * pose.airflow):
        hissing = source if "friction" in cues and pose.friction > 0.5 else None
        _paint_airflow(painter, airway, pose, hissing, puffing, time, colours)
    if shown("lateral", 2 * pose.side_opening * min(1.6 * pose.airflow, 1)):
        air.paint_sides(painter, airway, colours)
    if source is not None and shown("friction", pose.friction):
        air.paint_hiss(painter, airway.mouth, source + 9 * sides, time, colours)
    if source is not None and shown("pressure", 2 * pose.pressure):
        signs.paint_pressure(painter, airway.mouth, source, pose.pressure, colours)
    if shown("pressure", 1.3 * pose.puff):
        signs.paint_puff(painter, airway.lips, pose.puff, colours)
    if shown("voicing", pose.voicing):
        signs.paint_voice(painter, airway.points["vocal_folds"], time, colours)
    painter.restore()
    painter.setOpacity(opacity)


def _paint_airflow(
    painter: QPainter,
    airway: Airway,
    pose: Pose,
    hiss: float | None,
    puffing: bool,
    time: float,
    colours: Palette,
) -> None:
    """Air takes every way that is open, and gives way to the specks of a hiss and to a puff."""
    mouth, opacity = airway.mouth, painter.opacity()
    sides = pose.side_opening > 0.3
    nasal = float(smoothstep(0.35, 0.75, pose.velum))
    # With the nose shut, any air that flows at all goes through the mouth.
    oral = pose.lip_gap > 0 and (sides or not nasal or tongue_gaps(pose).min() > 0)

    def stream(course: Course, since: float, until: float) -> None:
        air.paint_stream(painter, course, since, until, time, colours)

    if oral:
        end = (
            mouth.distance_to(airway.midline[air.SIDES_PART, :2])
            if sides
            else mouth.length - air.ARROW - 1
        )
        if hiss is not None and not sides:
            stream(mouth, hiss + air.JET, end)
            end = hiss - 1
        stream(mouth, 0, end)
        if not puffing:
            air.paint_exit(painter, mouth, colours)
    if nasal > FAINT:
        nose = airway.nose
        painter.setOpacity(opacity * nasal)
        fork = nose.distance_to(airway.points["uvula"]) - 8
        stream(nose, fork if oral else 0, nose.length - air.ARROW - 1)
        air.paint_exit(painter, nose, colours)
