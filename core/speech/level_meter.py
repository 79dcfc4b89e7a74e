"""Predict how loud latent frames will be in three bands, without decoding them.

Decoding is most of a voice's cost. A linear fit, made once for each voice, predicts the levels to
about 4 dB, which is enough to see where one sound gives way to the next.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from core.runtime.cache import cached_file
from core.speech.piper import HOP, Floats, PiperModel

BANDS = (80, 1000, 3500, 9000)  # Hz: voicing, the upper formants, friction
DYNAMIC_RANGE = 55  # dB below a band's loudest that count as silence


@dataclass(frozen=True, eq=False)
class LevelMeter:
    weights: Floats

    def levels(self, latent: Floats) -> Floats:
        """(frames, bands), from 0 for silence to about 1 for the loudest speech."""
        return np.maximum(_regressors(latent) @ self.weights, 0)


@cache
def load_meter(model: PiperModel, calibration_text: str) -> LevelMeter:
    """The voice's meter, which is fitted on the text the first time and kept beside the voice."""
    path = model.path.with_suffix(".meter.npy")
    cached_file(path, lambda draft: np.save(draft, _fit(model, calibration_text)))
    return LevelMeter(np.load(path))


def _fit(model: PiperModel, calibration_text: str) -> Floats:
    prior = model.encode(calibration_text)
    latent = model.flow(prior.sample(np.arange(prior.edges[-1], dtype=np.float32), 0.5))
    samples = np.pad(model.decode(latent), HOP // 2)
    windows = np.lib.stride_tricks.sliding_window_view(samples, 2 * HOP)[::HOP]
    power = np.abs(np.fft.rfft(windows * np.hanning(2 * HOP))) ** 2
    bins = np.array(BANDS) * 2 * HOP // model.rate
    decibels = 10 * np.log10(np.add.reduceat(power, bins, axis=1)[:, :-1] + 1e-9)
    wanted = np.maximum(1 + (decibels - np.percentile(decibels, 98, axis=0)) / DYNAMIC_RANGE, -0.1)
    terms = _regressors(latent)
    return np.linalg.solve(terms.T @ terms + 20 * np.eye(terms.shape[1]), terms.T @ wanted)


def _regressors(latent: Floats) -> Floats:
    # The constant is large so that the ridge penalty leaves it alone.
    return np.pad(latent.T, ((0, 0), (0, 1)), constant_values=100)
