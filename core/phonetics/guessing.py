"""Guess an American pronunciation from spelling, with the GRU that g2p-en ships.

Importing that package would download data, so its weights are read and run here.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.phonetics.arpabet import parse_arpabet
from core.phonetics.inventory import inventory
from core.phonetics.sources import package_folder
from core.phonetics.words import Pronunciation

Vector = NDArray[np.float32]
_END_OF_WORD, _FIRST_LETTER = 2, 3
_START, _STOP, _FIRST_PHONEME = 2, 3, 4
# The decoder's outputs: ARPAbet in alphabetical order, with one stray UW that has no stress.
_PHONEMES = sorted(
    {"UW"}
    | {
        f"{sound.arpabet}{digit}"
        for sound in inventory("us")
        for digit in ("012" if sound.is_vowel else [""])
    }
)


def guess(letters: str) -> Pronunciation:
    """`letters` are a to z."""
    weights = _weights()
    state = np.zeros(weights["enc_w_hh"].shape[1], np.float32)
    for token in [*(ord(letter) - ord("a") + _FIRST_LETTER for letter in letters), _END_OF_WORD]:
        state = _step("enc", token, state)
    token, phonemes = _START, []
    for _ in range(2 * len(letters) + 2):
        state = _step("dec", token, state)
        token = _STOP + int((weights["fc_w"] @ state + weights["fc_b"])[_STOP:].argmax())
        if token == _STOP:
            break
        phonemes.append(_PHONEMES[token - _FIRST_PHONEME])
    return parse_arpabet(" ".join(phonemes))


def _step(half: str, token: int, state: Vector) -> Vector:
    weights = _weights()
    seen = weights[f"{half}_w_ih"] @ weights[f"{half}_emb"][token] + weights[f"{half}_b_ih"]
    kept = weights[f"{half}_w_hh"] @ state + weights[f"{half}_b_hh"]
    seen, kept = seen.reshape(3, -1), kept.reshape(3, -1)
    reset, update = 0.5 + 0.5 * np.tanh((seen[:2] + kept[:2]) / 2)
    return (1 - update) * np.tanh(seen[2] + reset * kept[2]) + update * state


@cache
def _weights() -> dict[str, Vector]:
    with np.load(package_folder("g2p_en") / "checkpoint20.npz") as arrays:
        return dict(arrays)
