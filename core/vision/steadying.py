"""Take the jitter out of tracked marks and leave the quick movements in."""

import numpy as np
from numpy.typing import NDArray

from core.tract.curves import Points
from core.tract.marks import CHAIN_INDICES, INDEX, MARKS

BONE = [INDEX["upper_teeth"], INDEX["nose_tip"], *CHAIN_INDICES["palate"][:7]]
SLOW = [INDEX["jaw_base"], INDEX["vocal_folds"], *CHAIN_INDICES["pharynx_wall"]]
BONE_SECONDS, SLOW_SECONDS, QUICK_SECONDS = 1.0, 0.12, 0.045
JITTER = 0.018  # of the mouth's length: a step much larger than this is a movement


def steadied(places: Points, times: NDArray[np.float64], mouth: float) -> Points:
    """`places` is (frames, marks, 2).

    A moving mark is averaged only with those neighbours in time that are in nearly the same
    place, so a closure that lasts one frame keeps its full reach.
    """
    quick = np.setdiff1d(np.arange(len(MARKS)), BONE + SLOW)
    steady = places.copy()
    # Bone keeps its shape, but the head as a whole may nod or travel.
    head = np.median(places[:, BONE] - np.median(places[:, BONE], axis=0), axis=1, keepdims=True)
    bone = places[:, BONE] - head

    def nearby(time: float, seconds: float) -> slice:
        return slice(*np.searchsorted(times, [time - seconds, time + seconds]))

    for frame, time in enumerate(times):
        steady[frame, BONE] = np.median(bone[nearby(time, BONE_SECONDS)], axis=0)
        # Shorter at the ends of the clip, where a one-sided window would lag behind a movement.
        slow = nearby(time, min(SLOW_SECONDS, time - times[0], times[-1] - time) + 1e-6)
        steady[frame, BONE] += np.median(head[slow], axis=0)
        steady[frame, SLOW] = np.median(places[slow, SLOW], axis=0)
        near = nearby(time, 2.5 * QUICK_SECONDS)
        others = places[near][:, quick]
        steps = np.linalg.norm(others - places[frame, quick], axis=-1) / (JITTER * mouth)
        weights = np.exp(-0.5 * (steps**2 + ((times[near, None] - time) / QUICK_SECONDS) ** 2))
        steady[frame, quick] = (weights[..., None] * others).sum(0) / weights.sum(0)[:, None]
    return steady
