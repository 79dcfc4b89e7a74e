"""What the timeline plots: the articulators and the sound, each scaled to run from 0 to 1."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from core.media.audio import Audio
from core.pipeline.performance import Performance
from core.tract import reference

Series = tuple[NDArray[np.float64], NDArray[np.float64]]  # times and heights

_RATE = 100
_MOST_SAMPLES = 3000
_WIDEST_MM = 18.0


def articulator_curves(performance: Performance) -> Mapping[str, Series]:
    """A curve is at its top when the lips are shut, the tongue touches, or the nose is open."""
    count = min(round(performance.duration * _RATE) + 2, _MOST_SAMPLES)
    times = np.linspace(0, performance.duration, count)
    poses = [performance.pose(time) for time in times]
    roof, tongues = reference.roof(0.0), np.array([pose.tongue for pose in poses])
    under_roof = tongues[..., 1] - np.interp(tongues[..., 0], *roof.T)
    heights = {
        "Lips": 1 - np.array([pose.lip_gap for pose in poses]) / _WIDEST_MM,
        "Tongue": 1 - under_roof.min(axis=1) / _WIDEST_MM,
        "Soft palate": np.array([pose.velum for pose in poses]),
        "Voicing": np.array([pose.voicing for pose in poses]),
    }
    return {name: (times, values.clip(0, 1)) for name, values in heights.items()}


def waveform(audio: Audio, speed: float) -> Series:
    """Each stretch's lowest and highest sample in turn, on the clock of normal speed."""
    step = max(len(audio.samples) // _MOST_SAMPLES, 16)
    starts = np.arange(0, len(audio.samples), step)
    extremes = [each.reduceat(audio.samples, starts) for each in (np.minimum, np.maximum)]
    heights = np.column_stack(extremes).ravel() / max(np.abs(audio.samples).max(), 0.05)
    return np.repeat(starts / audio.rate * speed, 2), 0.5 + heights / 2
