"""Smooth the jitter out of tracked points, and keep their quick movements."""

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points
from core.tract.detector_points import CONTOUR_INDICES, DETECTOR_POINTS, POINT_INDEX

RIGID = [POINT_INDEX["upper_teeth"], POINT_INDEX["nose_tip"], *CONTOUR_INDICES["palate"][:7]]
SLOW = [POINT_INDEX["jaw_base"], POINT_INDEX["vocal_folds"], *CONTOUR_INDICES["pharynx_wall"]]
RIGID_SECONDS, SLOW_SECONDS, QUICK_SECONDS = 1.0, 0.12, 0.045
JITTER = 0.018  # of the mouth's length: a step much larger than this is a movement


def smooth_positions(positions: Points, times: NDArray[np.float64], mouth_length: float) -> Points:
    """Smooth `positions`, of shape (frames, points, 2), over time.

    A moving point is averaged only with those neighbours in time that are in nearly the same place,
    so a closure that lasts one frame keeps its full extent.
    """
    quick = np.setdiff1d(np.arange(len(DETECTOR_POINTS)), RIGID + SLOW)
    smoothed = positions.copy()
    # Bone keeps its shape, but the head as a whole may nod or travel.
    head = np.median(
        positions[:, RIGID] - np.median(positions[:, RIGID], axis=0), axis=1, keepdims=True
    )
    rigid = positions[:, RIGID] - head

    def nearby(time: float, seconds: float) -> slice:
        return slice(*np.searchsorted(times, [time - seconds, time + seconds]))

    for frame, time in enumerate(times):
        smoothed[frame, RIGID] = np.median(rigid[nearby(time, RIGID_SECONDS)], axis=0)
        # The window shrinks at the ends of the clip, where a one-sided one would lag.
        slow = nearby(time, min(SLOW_SECONDS, time - times[0], times[-1] - time) + 1e-6)
        smoothed[frame, RIGID] += np.median(head[slow], axis=0)
        smoothed[frame, SLOW] = np.median(positions[slow, SLOW], axis=0)
        near = nearby(time, 2.5 * QUICK_SECONDS)
        others = positions[near][:, quick]
        steps = np.linalg.norm(others - positions[frame, quick], axis=-1) / (JITTER * mouth_length)
        weights = np.exp(-0.5 * (steps**2 + ((times[near, None] - time) / QUICK_SECONDS) ** 2))
        smoothed[frame, quick] = (weights[..., None] * others).sum(0) / weights.sum(0)[:, None]
    return smoothed
