"""The input of the lip-sync networks: a log-mel spectrum, 100 times a second."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.media.audio import Audio, resample
from core.networks import whisper
from core.networks.mel_encoder import BANDS, BINS
from core.speech.sphinx import RATE, STEP

Spectrum = NDArray[Any]  # float32 (steps, BANDS)

FPS = 25  # of the networks' video frames
STEPS_PER_FRAME = RATE // STEP // FPS
_WINDOW, _FFT = 400, 2 * (BINS - 1)
_DYNAMIC_RANGE = 1e-5  # power this far under the loud parts counts as silence
_ABOVE_NOISE, _BELOW_PEAK, _FAINTEST = 8, 45, -55  # dB
_LIP_LEAD = 25  # steps: lips begin to move this long before a sound, and take as long to settle


def mel_power(audio: Audio, filters: NDArray[np.float32]) -> Spectrum:
    """The power in each mel band. Step i is centred on i / 100 s; the steps cover whole frames."""
    samples = resample(audio, RATE).samples
    steps = max(1, -(-len(samples) // (STEP * STEPS_PER_FRAME))) * STEPS_PER_FRAME
    padded = np.pad(samples - samples.mean(), (_WINDOW // 2, steps * STEP - len(samples) + _WINDOW))
    windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::STEP][:steps]
    power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW).astype(np.float32), _FFT)) ** 2
    return power @ filters.T


def log_mel(power: Spectrum) -> Spectrum:
    """Compress the power to 0 for silence and about 1 for the loudest bands, at any input level."""
    level = power.mean(axis=1)
    loud = level[level >= 0.01 * level.max()].mean() + 1e-12
    return (np.log1p(power / (loud * _DYNAMIC_RANGE)) / np.log(10 / _DYNAMIC_RANGE)).astype(
        np.float32
    )


def mel_filters(for_whisper: bool = False) -> NDArray[np.float32]:
    """The mel filter bank. A network stores its own, so only training has to import librosa."""
    import librosa

    if for_whisper:
        return librosa.filters.mel(sr=RATE, n_fft=_FFT, n_mels=whisper.BANDS)
    return librosa.filters.mel(sr=RATE, n_fft=_FFT, n_mels=BANDS, fmin=80, fmax=7600, norm=None)


def speech_activity(power: Spectrum) -> NDArray[Any]:
    """For each frame, 1 in or near speech, falling smoothly to 0 in a silence."""
    # From 300 Hz up leaves out hum, and a median leaves out clicks.
    level = 10 * np.log10(power[:, 5:].mean(axis=1) + 1e-12).astype(np.float32)
    level = cv2.medianBlur(level[:, None], 5)
    loud = level > max(np.percentile(level, 5) + _ABOVE_NOISE, level.max() - _BELOW_PEAK, _FAINTEST)
    near = cv2.dilate(loud.astype(np.float32), np.ones((2 * _LIP_LEAD + 1, 1)))
    return cv2.blur(near, (1, _LIP_LEAD), borderType=cv2.BORDER_REPLICATE)[::STEPS_PER_FRAME, 0]
