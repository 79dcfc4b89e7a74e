"""Split a recording of several sounds, and find each one's approach, hold and release.

Between sounds a speaker goes back toward rest, and above all lowers the soft palate to breathe.
"""

from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points, nearest
from core.tract.keypoints import Track
from core.tract.marks import CHAIN_INDICES, INDEX, marks_of

Series = NDArray[np.float64]
TONGUE, PALATE = CHAIN_INDICES["tongue"], CHAIN_INDICES["palate"]
SHAPE = [INDEX["upper_lip"], INDEX["lower_lip"], INDEX["uvula"], *TONGUE[:14:2]]
# Distances are in mouth lengths.
LEAST_MOVEMENT = 0.02
LEAST_NARROWING = 0.02
SHAPE_SHARE = 0.3  # what lips and tongue count for beside a soft palate that moves
BREATH = 0.2  # the least return to rest that parts two sounds, as a share of the usual departure
NASAL = 0.5  # of the usual time from one sound to the next
SMOOTHING = 0.05  # seconds


@dataclass(frozen=True)
class Gesture:
    """Frame indices: the approach starts, the hold starts, the hold ends, the release ends."""

    start: int
    hold_start: int
    hold_end: int
    end: int


def split_track(track: Track) -> list[Gesture]:
    """In order of time. A clip in which nothing moves has none."""
    from scipy.ndimage import gaussian_filter1d
    from scipy.signal import find_peaks

    if len(track.frames) < 3:
        return []
    marks = np.array([marks_of(frame) for frame in track.frames])
    marks /= np.median([frame.mouth_length() for frame in track.frames])
    rate = (len(marks) - 1) / (track.frames[-1].time - track.frames[0].time)
    effort, may_rest = _effort(marks)
    effort = gaussian_filter1d(effort, SMOOTHING * rate, mode="nearest")
    least = max(BREATH * np.percentile(effort, 90), LEAST_MOVEMENT)
    # A recording may start or stop in the middle of a sound.
    peaks = find_peaks(np.pad(effort, 1, constant_values=effort.min()), prominence=least)[0] - 1
    whole = peaks[(peaks > 1) & (peaks < len(effort) - 2)]
    peaks = whole if len(whole) else peaks
    parted = [may_rest[a:b].any() for a, b in pairwise(peaks)]
    # A nasal between vowels lowers the soft palate too, but is over much sooner than a breath.
    pairs = list(compress(pairwise(peaks), parted))
    soonest = NASAL * np.percentile([b - a for a, b in pairs], 75) if pairs else 0
    rests = [a + int(effort[a:b].argmin()) for a, b in pairs if b - a > soonest]
    spans = pairwise([0, *rests, len(marks) - 1]) if len(peaks) else ()
    return [_gesture(marks, effort, int(start), int(end)) for start, end in spans]


def _effort(marks: Points) -> tuple[Series, NDArray[np.bool_]]:
    """How far each frame is from rest, and whether its soft palate allows it to be a pause."""
    backward = np.sign(marks[0, PALATE[-1], 0] - marks[0, PALATE[0], 0])
    raised = marks[:, PALATE[-3:]].mean(axis=1) @ (0.7 * backward, -0.7)
    low, high = np.percentile(raised, [10, 90])
    # A soft palate that is up at both ends of the clip comes down for nasals, not for breath.
    edge = len(raised) // 10 + 1
    at_ends = min(raised[:edge].min(), raised[-edge:].min())
    breathes = high - low > 2 * LEAST_MOVEMENT and at_ends < (low + high) / 2
    rest = np.median(marks[raised <= low] if breathes else marks[[0, -1]], axis=0)
    away = np.sqrt(np.square(marks - rest)[:, SHAPE].sum(axis=2).mean(axis=1))
    if not breathes:
        return away, np.full(len(away), True)
    return np.maximum(raised - low, 0) + SHAPE_SHARE * away, raised < low + 0.8 * (high - low)


def _gesture(marks: Points, effort: Series, start: int, end: int) -> Gesture:
    """The hold is a narrowing in the middle of the sound if there is one, or else its plateau."""
    from scipy.signal import find_peaks

    own = effort[start : end + 1]

    def above(share: float) -> NDArray[np.intp]:
        return start + np.flatnonzero(own >= own.min() + share * np.ptp(own))[[0, -1]]

    first, last = above(0.5)
    hold, deepest = above(0.9), 0.0
    for gap in np.array([_gaps(frame) for frame in marks[first : last + 1]]).T:
        dips, found = find_peaks(-gap, prominence=LEAST_NARROWING, width=0, rel_height=0.25)
        for index, dip in enumerate(dips):
            # Of two narrowings, the one that comes nearer to closing makes the sound.
            if (depth := found["prominences"][index] - gap[dip] / 2) > deepest:
                deepest = depth
                edges = np.ceil(found["left_ips"][index]), np.floor(found["right_ips"][index])
                hold = first + np.array(edges, int)
    return Gesture(start, int(hold[0]), int(hold[1]), end)


def _gaps(marks: Points) -> tuple[float, float, float]:
    """At the lips, at the front of the tongue and at its back."""
    tongue = marks[TONGUE[:12]]
    to_roof = np.linalg.norm(nearest(tongue, marks[PALATE])[0] - tongue, axis=1)
    lips = np.linalg.norm(marks[INDEX["upper_lip"]] - marks[INDEX["lower_lip"]])
    return float(lips), to_roof[:4].min(), to_roof[4:].min()
