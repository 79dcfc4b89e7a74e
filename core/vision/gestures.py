"""Split a recording of several sounds, and find each one's approach, hold and release.

Between sounds a speaker goes back toward rest, and above all lowers the soft palate to breathe.
"""

from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points, nearest
from core.tract.detector_points import CONTOUR_INDICES, POINT_INDEX, detector_points_of
from core.tract.keypoints import Track

Series = NDArray[np.float64]
TONGUE, PALATE = CONTOUR_INDICES["tongue"], CONTOUR_INDICES["palate"]
SHAPE_POINTS = [
    POINT_INDEX["upper_lip"],
    POINT_INDEX["lower_lip"],
    POINT_INDEX["uvula"],
    *TONGUE[:14:2],
]
# Distances are in mouth lengths.
LEAST_MOVEMENT = 0.02
LEAST_NARROWING = 0.02
SHAPE_WEIGHT = 0.3  # the weight of lips and tongue, relative to a soft palate that moves
# The least return toward rest that separates two sounds, as a fraction of the usual displacement.
MIN_PROMINENCE = 0.2
# Peaks closer than this fraction of the usual interval are one sound with a nasal in it.
MIN_INTERVAL = 0.5
SMOOTHING = 0.05  # seconds


@dataclass(frozen=True)
class Gesture:
    """Frame indices: the approach starts, the hold starts, the hold ends, the release ends."""

    start: int
    hold_start: int
    hold_end: int
    end: int


def split_track(track: Track) -> list[Gesture]:
    """The gesture of each sound, in order of time. A clip in which nothing moves has none."""
    from scipy.ndimage import gaussian_filter1d
    from scipy.signal import find_peaks

    if len(track.frames) < 3:
        return []
    points = np.array([detector_points_of(frame) for frame in track.frames])
    points /= np.median([frame.mouth_length() for frame in track.frames])
    rate = (len(points) - 1) / (track.frames[-1].time - track.frames[0].time)
    displacement, may_rest = _displacement(points)
    displacement = gaussian_filter1d(displacement, SMOOTHING * rate, mode="nearest")
    least = max(MIN_PROMINENCE * np.percentile(displacement, 90), LEAST_MOVEMENT)
    # A recording may start or stop in the middle of a sound.
    peaks = (
        find_peaks(np.pad(displacement, 1, constant_values=displacement.min()), prominence=least)[0]
        - 1
    )
    whole = peaks[(peaks > 1) & (peaks < len(displacement) - 2)]
    peaks = whole if len(whole) else peaks
    separated = [may_rest[a:b].any() for a, b in pairwise(peaks)]
    # A nasal between vowels lowers the soft palate too, but is over much sooner than a breath.
    pairs = list(compress(pairwise(peaks), separated))
    soonest = MIN_INTERVAL * np.percentile([b - a for a, b in pairs], 75) if pairs else 0
    rests = [a + int(displacement[a:b].argmin()) for a, b in pairs if b - a > soonest]
    spans = pairwise([0, *rests, len(points) - 1]) if len(peaks) else ()
    return [_gesture(points, displacement, int(start), int(end)) for start, end in spans]


def _displacement(points: Points) -> tuple[Series, NDArray[np.bool_]]:
    """How far each frame is from rest, and whether its soft palate allows it to be a pause."""
    backward = np.sign(points[0, PALATE[-1], 0] - points[0, PALATE[0], 0])
    raised = points[:, PALATE[-3:]].mean(axis=1) @ (0.7 * backward, -0.7)
    low, high = np.percentile(raised, [10, 90])
    # A soft palate that is up at both ends of the clip comes down for nasals, not for breath.
    edge = len(raised) // 10 + 1
    at_ends = min(raised[:edge].min(), raised[-edge:].min())
    breathes = high - low > 2 * LEAST_MOVEMENT and at_ends < (low + high) / 2
    rest = np.median(points[raised <= low] if breathes else points[[0, -1]], axis=0)
    distance = np.sqrt(np.square(points - rest)[:, SHAPE_POINTS].sum(axis=2).mean(axis=1))
    if not breathes:
        return distance, np.full(len(distance), True)
    return np.maximum(raised - low, 0) + SHAPE_WEIGHT * distance, raised < low + 0.8 * (high - low)


def _gesture(points: Points, displacement: Series, start: int, end: int) -> Gesture:
    """The gesture between two rests. Its hold is a constriction, if any, or else its plateau."""
    from scipy.signal import find_peaks

    span = displacement[start : end + 1]

    def above(fraction: float) -> NDArray[np.intp]:
        return start + np.flatnonzero(span >= span.min() + fraction * np.ptp(span))[[0, -1]]

    first, last = above(0.5)
    hold, deepest = above(0.9), 0.0
    for gap in np.array([_gaps(frame) for frame in points[first : last + 1]]).T:
        dips, found = find_peaks(-gap, prominence=LEAST_NARROWING, width=0, rel_height=0.25)
        for index, dip in enumerate(dips):
            # Of two constrictions, the one that comes nearer to closing makes the sound.
            if (depth := found["prominences"][index] - gap[dip] / 2) > deepest:
                deepest = depth
                edges = np.ceil(found["left_ips"][index]), np.floor(found["right_ips"][index])
                hold = first + np.array(edges, int)
    return Gesture(start, int(hold[0]), int(hold[1]), end)


def _gaps(points: Points) -> tuple[float, float, float]:
    """The gaps at the lips, at the front of the tongue and at its back."""
    tongue = points[TONGUE[:12]]
    to_roof = np.linalg.norm(nearest(tongue, points[PALATE])[0] - tongue, axis=1)
    lips = np.linalg.norm(points[POINT_INDEX["upper_lip"]] - points[POINT_INDEX["lower_lip"]])
    return float(lips), to_roof[:4].min(), to_roof[4:].min()
