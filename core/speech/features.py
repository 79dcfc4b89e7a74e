"""What the lip-sync networks hear: a log-mel spectrum, 100 times a second."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.media.audio import Audio, resample
from core.speech.listening import RATE, STEP

Spectrum = NDArray[Any]  # float32 (steps, BANDS)

BANDS = 48
FPS = 25  # of the networks' video frames
STEPS_A_FRAME = RATE // STEP // FPS
_WINDOW = 400
_RANGE = 1e-5  # of power under the loud parts; whatever is fainter is silence


def mel_power(audio: Audio) -> Spectrum:
    """Step i is centred on i / 100 s, and the steps cover whole frames."""
    samples = resample(audio, RATE).samples
    steps = max(1, -(-len(samples) // (STEP * STEPS_A_FRAME))) * STEPS_A_FRAME
    padded = np.pad(samples - samples.mean(), (_WINDOW // 2, steps * STEP - len(samples) + _WINDOW))
    pieces = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::STEP][:steps]
    power = np.abs(np.fft.rfft(pieces * np.hanning(_WINDOW).astype(np.float32), 512)) ** 2
    return power @ _filters().T


def log_mel(power: Spectrum) -> Spectrum:
    """0 for silence and about 1 for the loudest bands, at whatever level it was recorded."""
    level = power.mean(axis=1)
    loud = level[level >= 0.01 * level.max()].mean() + 1e-12
    return (np.log1p(power / (loud * _RANGE)) / np.log(10 / _RANGE)).astype(np.float32)


@cache
def _filters() -> NDArray[np.float32]:
    import librosa

    return librosa.filters.mel(sr=RATE, n_fft=512, n_mels=BANDS, fmin=80, fmax=7600, norm=None)
