"""Decide which cues a pose shows, and paint them over the side view."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from core.animation.clip import Clip
from core.animation.contact import tongue_gaps
from core.animation.phonation import VOICELESS_GLOTTIS
from core.media.box import Box
from core.render.cues import airflow, friction, lateral, place, pressure, trapped_air, voicing
from core.render.cues.air_path import AirPath, AirwayGeometry
from core.render.cues.strokes import CuePalette, palette
from core.tract.curves import smoothstep
from core.tract.head import TractShape
from core.tract.mapping import Affine
from core.tract.pose import Pose

MIN_STRENGTH = 0.02
_VOICING_BADGE = 0.22  # of the shorter side of a close-up


def cue_bounds(shape: TractShape) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom pixels that the cues of any pose stay within."""
    lips = (
        shape.points["upper_lip"]
        + np.array([-22 if shape.facing == "left" else 22, 0]) * shape.scale
    )
    points = np.vstack([lips, shape.nasal, shape.points["vocal_folds"], shape.roof])
    (x0, y0), (x1, y1) = points.min(axis=0), points.max(axis=0)
    margins = np.array([-10, -6, 10, 19]) * shape.scale
    x0, y0, x1, y1 = (np.array([x0, y0, x1, y1]) + margins).round().astype(int).tolist()
    return x0, y0, x1, y1


def voicing_badge(shape: TractShape, seen: Box) -> QRectF | None:
    """Where a close-up that leaves out the vocal folds shows voicing: its lower back corner."""
    if shape.points["vocal_folds"][1] <= seen.bottom - 4 * shape.scale:
        return None
    width = _VOICING_BADGE * min(seen.size)
    margin = width / 8
    left = seen.right - margin - width if shape.facing == "left" else seen.x + margin
    return QRectF(left, seen.bottom - margin - width / 2, width, width / 2)


def paint_cues(
    painter: QPainter,
    shape: TractShape,
    pose: Pose,
    clip: Clip | None,
    time: float,
    cues: Collection[str],
    dark: bool,
    seen: Box | None = None,
) -> None:
    """Paint the chosen cues that apply to this pose.

    The painter's units are the shape's pixels, and `time` is in seconds at natural speed. If the
    vocal folds lie outside the box `seen`, voicing is shown in its nearest corner.
    """
    scales = np.array([shape.scale if shape.facing == "left" else -shape.scale, shape.scale])
    airway = AirwayGeometry(shape.placed(Affine(np.eye(2, 3) / scales[:, None])))
    colours, opacity = palette(dark), painter.opacity()
    constrictions = airway.constrictions(clip.place) if clip else []
    airstream = clip.airstream if clip else "pulmonic"
    trilled = clip is not None and clip.manner == "trill"
    if clip and airstream == "click":
        back = airway.constrictions("uvular" if "uvular" in clip.features else "velar")
        released = pose.airflow < -MIN_STRENGTH and not pose.side_opening
        constrictions = back if released else constrictions + back

    def begin_cue(cue: str, strength: float) -> bool:
        """Set the opacity for a cue of this strength, and return whether to paint it."""
        painter.setOpacity(opacity * min(strength, 1))
        return cue in cues and strength > MIN_STRENGTH

    painter.save()
    painter.scale(*scales)
    for position, gap in constrictions:
        if begin_cue("place", float(smoothstep(11, 6, gap))):
            place.paint_place(painter, position, trilled, colours)
    obstructed = max(pose.friction, abs(pose.pressure), -pose.airflow) > MIN_STRENGTH
    source = (
        airway.mouth.distance_to(constrictions[-1][0]) if constrictions and obstructed else None
    )
    # A fricative with two places has a jet at each. They are listed from the lips inward.
    narrow = constrictions[-1:] if airstream == "click" else constrictions
    jets = [airway.mouth.distance_to(at) for at, _ in narrow if pose.friction > MIN_STRENGTH]
    # Air from the lungs stops at the glottis in an ejective, and at the back closure in a click.
    inner = {"ejective": 4.0, "implosive": 25.0}.get(airstream, 0.0)
    inner += airway.mouth.distance_to(airway.points["vocal_folds"]) if inner else 0.0
    if (
        source is not None
        and airstream != "pulmonic"
        and begin_cue("pressure", 3 * abs(pose.pressure))
    ):
        if airstream == "click":
            trapped_air.paint_pocket(
                painter, airway, constrictions[0][0], constrictions[-1][0], colours
            )
        else:
            closure = constrictions[-1][0]
            trapped_air.paint_larynx_piston(painter, airway, closure, pose.pressure > 0, colours)
    is_shut = pose.glottis < voicing.CREAKY and pose.voicing < MIN_STRENGTH
    if is_shut and begin_cue("pressure", 3 * abs(pose.pressure)):
        trapped_air.paint_shut_glottis(painter, airway.points["vocal_folds"], colours)
    is_lateral = pose.side_opening > 0.3
    if source is not None and begin_cue("airflow", -1.6 * pose.airflow) and not is_lateral:
        airflow.paint_inflow(
            painter, airway.mouth, source + 6 if airstream == "click" else inner, time, colours
        )
    puffing = "pressure" in cues and pose.puff > 0.3
    if begin_cue("airflow", 1.6 * pose.airflow):
        friction_at = jets if "friction" in cues and pose.friction > 0.5 else []
        # The air of a trill is drawn through its beats, or it would flicker.
        flowing = replace(pose, lip_gap=1.0) if trilled else pose
        _paint_airflow(painter, airway, flowing, inner, friction_at, puffing, time, colours)
    elif airstream == "click" and begin_cue("airflow", pose.velum):
        _paint_nasal_airflow(painter, airway, 0, time, colours)
    if begin_cue("lateral", 2 * pose.side_opening * min(1.6 * abs(pose.airflow), 1)):
        lateral.paint_lateral(painter, airway, pose.airflow < 0, colours)
    if begin_cue("friction", pose.friction):
        for jet in jets:
            friction.paint_friction(painter, airway.mouth, jet + 9 * is_lateral, time, colours)
    if (
        source is not None
        and airstream != "click"
        and begin_cue("pressure", 2 * abs(pose.pressure))
    ):
        pressure.paint_pressure(painter, airway.mouth, source, pose.pressure, colours)
    if begin_cue("pressure", 1.3 * pose.puff):
        pressure.paint_puff(painter, airway.lips, pose.puff, colours)
    if begin_cue("voicing", pose.voicing):
        # While voicing fades, the folds part for that reason alone.
        glottis = (pose.glottis - VOICELESS_GLOTTIS * (1 - pose.voicing)) / pose.voicing
        if seen and (badge := voicing_badge(shape, seen)):
            centre = (badge.center().x(), badge.center().y()) / scales
            width = badge.width() / shape.scale
            voicing.paint_voicing_badge(painter, centre, width, glottis, time, colours)
        else:
            voicing.paint_voicing(painter, airway.points["vocal_folds"], glottis, time, colours)
    painter.restore()
    painter.setOpacity(opacity)


def _paint_airflow(
    painter: QPainter,
    airway: AirwayGeometry,
    pose: Pose,
    start: float,
    friction_at: list[float],
    puffing: bool,
    time: float,
    colours: CuePalette,
) -> None:
    """Paint air along each open path, leaving room for the friction and aspiration cues."""
    mouth, opacity = airway.mouth, painter.opacity()
    is_lateral = pose.side_opening > 0.3
    nasal = float(smoothstep(0.35, 0.75, pose.velum))
    # With the nose shut, any air that flows at all goes through the mouth.
    oral = pose.lip_gap > 0 and (is_lateral or not nasal or tongue_gaps(pose).min() > 0)

    def stream(air_path: AirPath, start: float, stop: float) -> None:
        airflow.paint_stream(painter, air_path, start, stop, time, colours)

    if oral:
        end = (
            mouth.distance_to(airway.midline[airway.lateral_split, :2])
            if is_lateral
            else mouth.length - airflow.ARROW_LENGTH - 1
        )
        for jet in [] if is_lateral else friction_at:
            stream(mouth, jet + friction.JET_LENGTH, end)
            end = jet - 1
        stream(mouth, start, end)
        if not puffing:
            airflow.paint_exit(painter, mouth, colours)
    if nasal > MIN_STRENGTH:
        painter.setOpacity(opacity * nasal)
        fork = airway.nose.distance_to(airway.points["uvula"]) - 8
        _paint_nasal_airflow(painter, airway, fork if oral else 0, time, colours)


def _paint_nasal_airflow(
    painter: QPainter, airway: AirwayGeometry, start: float, time: float, colours: CuePalette
) -> None:
    nose = airway.nose
    airflow.paint_stream(
        painter, nose, start, nose.length - airflow.ARROW_LENGTH - 1, time, colours
    )
    airflow.paint_exit(painter, nose, colours)
