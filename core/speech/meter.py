"""How loud latent frames will be in three bands, told without decoding them.

Decoding is most of a voice's cost. A linear fit, made once for each voice, predicts the levels to
about 4 dB, which is enough to see where one sound gives way to the next.
"""

from functools import cache

import numpy as np

from core.runtime.files import replacing
from core.speech.network import HOP, Floats, Network

BANDS = (80, 1000, 3500, 9000)  # Hz: voicing, the upper formants, friction
RANGE = 55  # dB below a band's loudest that count as silence
SAMPLE = (
    "ðə tʃˈɪldɹən spˈəʊk, wˈɒtʃɪŋ sˈɪks lˈɑːdʒ ʃˈɪps pˈas θɹuː ðə fˈɒɡ. jˈuːʒuːəli, hˈiː kˈɛpt "
    "tˈuː bˈɪɡ zˈɛbɹəz nˈiə maɪ hˈaʊs. dˈɪd ðə bˈɔɪ hˈav ɐ ɡˈʊd θˈɜːd ɐtˈɛmpt? stˈɒp."
)


def levels(latent: Floats, network: Network) -> Floats:
    """(frames, bands), from 0 for silence to about 1 for the loudest speech."""
    return np.maximum(_terms(latent) @ _weights(network), 0)


@cache
def _weights(network: Network) -> Floats:
    path = network.model.with_suffix(".meter.npy")
    if not path.is_file():
        with replacing(path) as draft:
            np.save(draft, _fit(network))
    return np.load(path)


def _fit(network: Network) -> Floats:
    prior = network.encode(SAMPLE)
    latent = network.flow(prior.draw(np.arange(prior.edges[-1], dtype=np.float32), 0.5))
    samples = np.pad(network.decode(latent), HOP // 2)
    windows = np.lib.stride_tricks.sliding_window_view(samples, 2 * HOP)[::HOP]
    power = np.abs(np.fft.rfft(windows * np.hanning(2 * HOP))) ** 2
    bins = np.array(BANDS) * 2 * HOP // network.rate
    decibels = 10 * np.log10(np.add.reduceat(power, bins, axis=1)[:, :-1] + 1e-9)
    wanted = np.maximum(1 + (decibels - np.percentile(decibels, 98, axis=0)) / RANGE, -0.1)
    terms = _terms(latent)
    return np.linalg.solve(terms.T @ terms + 20 * np.eye(terms.shape[1]), terms.T @ wanted)


def _terms(latent: Floats) -> Floats:
    # The constant is large so that the ridge penalty leaves it alone.
    return np.pad(latent.T, ((0, 0), (0, 1)), constant_values=100)
