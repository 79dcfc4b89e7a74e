"""The curves that the timeline plots: articulators and waveform, each scaled from 0 to 1."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from core.media.audio import Audio
from core.pipeline.performance import Performance
from core.tract import reference

PlotSeries = tuple[NDArray[np.float64], NDArray[np.float64]]  # Times and values.

_SAMPLES_PER_SECOND = 100
_MAX_SAMPLES = 3000
_FULL_SCALE_MM = 18.0


def articulator_curves(performance: Performance) -> Mapping[str, PlotSeries]:
    """Return the curves by name. A value of 1 means shut lips, tongue contact or an open nose."""
    count = min(round(performance.duration * _SAMPLES_PER_SECOND) + 2, _MAX_SAMPLES)
    times = np.linspace(0, performance.duration, count)
    poses = [performance.pose(time) for time in times]
    roof, tongues = reference.roof(0.0), np.array([pose.tongue for pose in poses])
    roof_gaps = tongues[..., 1] - np.interp(tongues[..., 0], *roof.T)
    heights = {
        "Lips": 1 - np.array([pose.lip_gap for pose in poses]) / _FULL_SCALE_MM,
        "Tongue": 1 - roof_gaps.min(axis=1) / _FULL_SCALE_MM,
        "Soft palate": np.array([pose.velum for pose in poses]),
        "Voicing": np.array([pose.voicing for pose in poses]),
    }
    return {name: (times, values.clip(0, 1)) for name, values in heights.items()}


def waveform(audio: Audio, speed: float) -> PlotSeries:
    """Return each block's lowest and highest sample in turn, with times at normal speed."""
    step = max(len(audio.samples) // _MAX_SAMPLES, 16)
    starts = np.arange(0, len(audio.samples), step)
    extremes = [each.reduceat(audio.samples, starts) for each in (np.minimum, np.maximum)]
    heights = np.column_stack(extremes).ravel() / max(np.abs(audio.samples).max(), 0.05)
    return np.repeat(starts / audio.rate * speed, 2), 0.5 + heights / 2
