"""Convert a tracked clip to poses in the reference head."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from core.tract import reference
from core.tract.anatomy import align_head, estimate_anatomy
from core.tract.constriction import reference_boundary, roof_obstacle, tongue_boundary
from core.tract.curves import Points, distances, gaps, gaussian_smooth, resample, smoothstep, spline
from core.tract.elastic import ElasticCurve
from core.tract.head import Head
from core.tract.keypoints import CONTOURS, Keypoints, Track
from core.tract.pose import Pose

_CONTOUR_POINTS = 32
_MRI_PIXEL = 1.5  # millimetres per pixel: a coarser clip is a scan, which shows no teeth
_SCAN_CONTACT_GAP = (
    1.0  # pixels by which tongue and palate are found apart in a scan when they touch
)
_TOOTH_BULGE = 1.5  # how far a tooth stands out from the line between its edge and the gum
# The least gap in the pharynx, which English never closes, however a blurred clip looks.
_MIN_PHARYNX_GAP = 2.0
_PRESS = 1.2  # a contact overshoots the roof by this much, so that it outlasts its one frame
_CURVE = ElasticCurve(np.full(2 * reference.TONGUE_POINTS - 1, 1e-3))


def poses_from_track(track: Track) -> list[Pose]:
    """One pose for each frame. Voicing, airflow and lip spread cannot be seen from the side."""
    names = {name for frame in track.frames for name in frame.points}
    points = {
        name: _stack_frames([frame.points.get(name) for frame in track.frames]) for name in names
    }
    contours = {
        name: _stack_frames([_resample_contour(frame.contours.get(name)) for frame in track.frames])
        for name in CONTOURS
    }
    median = Keypoints(_medians(points), _medians(contours))
    to_head = align_head(median, track.facing)
    head = Head(estimate_anatomy(median.moved(to_head)))
    count = len(track.frames)
    positions = {
        name: np.tile(point, (count, 1)) if (seen := points.get(name)) is None else to_head(seen)
        for name, point in head.anatomy.points.items()
    }
    tongues, palates = contours["tongue"], contours["palate"]
    assert tongues is not None and palates is not None

    def change(name: str) -> Points:
        return positions[name] - np.median(positions[name], axis=0)

    upper, lower = positions["upper_lip"], positions["lower_lip"]
    apart = lower[:, 1] - upper[:, 1]
    lip_gap = np.maximum(apart - _contact_gap(apart, 0.05, _widest_shut(apart, to_head.scale)), 0)
    to_teeth = np.hypot(*(lower - positions["upper_teeth"]).T)
    jaw = (
        head.jaw.drawn
        + change("lower_teeth" if points.get("lower_teeth") is not None else "chin")[:, 1]
    )
    jaw += np.clip(np.quantile(jaw, 0.05), 2.5, 6) - np.quantile(jaw, 0.05)
    port = distances(to_head(palates[:, -1]), head.anatomy.wall)
    channels = {
        "jaw": np.clip(jaw, np.maximum(lip_gap - 3, 1), np.minimum(lip_gap + 8, 22)),
        "lip_gap": np.minimum(lip_gap, 24),
        "lip_protrusion": np.clip(-change("upper_lip")[:, 0] / 3.5, -0.2, 1),
        "lip_tuck": (to_head.scale <= _MRI_PIXEL)
        * smoothstep(6, 4, to_teeth)
        * smoothstep(0.5, 2, np.hypot(*(lower - upper).T) - to_teeth),
        "velum": smoothstep(0.9, 3.5, port - min(np.quantile(port, 0.2), 9)),
        "larynx": np.clip(-change("vocal_folds")[:, 1], -6, 6),
    }
    tops = [head.tongue.sample(to_head(tongue)) for tongue in tongues]
    clearances = _clearances(head, tops, [to_head(palate) for palate in palates], to_head.scale)
    return [
        Pose(
            **{name: float(values[index]) for name, values in channels.items()},
            tongue=_fit_to_reference(
                head.tongue.to_reference(top), clearances[index], channels["velum"][index]
            ),
        )
        for index, top in enumerate(tops)
    ]


def _clearances(
    head: Head, tops: list[Points], palates: list[Points], pixel: float
) -> NDArray[np.float64]:
    """For each frame, how far each point of the tongue is from the roof; 0 or less is contact."""
    tooth, wall, mouth = head.anatomy.palate[0], head.anatomy.wall, 2 * len(tops[0]) // 3
    frames = list(zip(tops, palates, strict=True))
    clearances = np.array(
        [gaps(top, tongue_boundary(np.vstack([tooth, roof]), wall))[0] for top, roof in frames]
    )
    on_palate = np.array([distances(top, roof) for top, roof in frames])
    # The tooth is only an estimate in a scan, so the tip is not taken to touch it.
    if pixel > _MRI_PIXEL:
        to_tooth = np.maximum(clearances, np.minimum(on_palate, 2 * pixel))
    else:
        to_tooth = clearances - _TOOTH_BULGE * smoothstep(0, _TOOTH_BULGE, on_palate - clearances)
    clearances = np.where(on_palate > np.abs(clearances) + 0.05, to_tooth, clearances)
    narrowest = clearances[:, :mouth].min(axis=1)
    touch = _SCAN_CONTACT_GAP * pixel if pixel > _MRI_PIXEL else _contact_gap(narrowest, 0.25, 1.8)
    clearances = np.maximum(clearances - touch * smoothstep(touch + 8, touch, clearances), -0.3)
    clearances[:, mouth:] = np.maximum(clearances[:, mouth:], _MIN_PHARYNX_GAP)
    return clearances


def _widest_shut(apart: NDArray[np.float64], pixel: float) -> float:
    """The widest measured gap at which the lips may still be shut.

    In a scan the lips are labelled at their fronts, which stay 2 or 3 pixels apart when shut. The
    wider gap counts as shut only in a clip whose lips also open well beyond it.
    """
    opening = float(np.ptp(np.quantile(apart, [0.05, 0.95]))) if pixel > _MRI_PIXEL else 0
    return max(2, 2 * pixel + min(0.35 * opening, 1.2 * pixel))


def _contact_gap(apart: NDArray[np.float64], fraction: float, widest: float) -> float:
    """The measured gap that means contact in this clip.

    Tissues that touch are still detected a little apart. In speech they are in contact on up to
    `fraction` of the frames. If they never come within `widest`, they do not touch at all.
    """
    narrowest, typical = np.quantile(apart, [0.05, fraction])
    least = float(min(typical, max(narrowest, 0) + 1.2)) + 0.4
    return max(least, 0.4) if least < widest + 0.4 else 0.6 * widest


def _medians(series: Mapping[str, Points | None]) -> dict[str, Points | None]:
    return {
        name: seen if seen is None else np.median(seen, axis=0) for name, seen in series.items()
    }


def _resample_contour(contour: Points | None) -> Points | None:
    return None if contour is None else spline(contour, _CONTOUR_POINTS)


def _stack_frames(values: Sequence[Points | None]) -> NDArray[np.float64] | None:
    """Stack the frames' values, filling a missing one from the nearest frame. None if all are."""
    known = np.flatnonzero([value is not None for value in values])
    if not len(known):
        return None
    return np.array(
        [
            values[known[index]]
            for index in np.searchsorted((known[:-1] + known[1:]) / 2, range(len(values)))
        ]
    )


def _fit_to_reference(tongue: Points, wanted: NDArray[np.float64], velum: float) -> Points:
    """Bend the tongue so that it has the `wanted` gaps to the reference roof."""
    boundary = reference_boundary(velum)
    tongue = gaussian_smooth(tongue, 1.5)
    roof = roof_obstacle(boundary[None], wanted[None])
    (tongue,) = _CURVE.solve(tongue[None], tongue[None], [roof])
    pressed = gaussian_smooth(gaps(tongue, boundary)[1] * smoothstep(0.3, -0.1, wanted)[:, None], 2)
    return resample(tongue - _PRESS * pressed, reference.TONGUE_POINTS)
