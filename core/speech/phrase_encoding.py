"""Encode a phrase for a voice, inside the carrier sentences of its language."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.languages.accent import AccentCode
from core.languages.voice import VoiceSet
from core.phonetics.words import Word
from core.speech.piper import PiperModel, TokenPrior

SHORT_PHRASE = 2  # words
TOKENS_BEFORE, TOKENS_AFTER = 4, 3  # of the carrier are kept: the pauses on either side


@dataclass(frozen=True)
class EncodedPhrase:
    prior: TokenPrior
    bounds: tuple[int, ...]  # the token at which each phone starts, and at which the last ends


def encode_phrase(
    words: Sequence[Word], accent: AccentCode, voice_set: VoiceSet, model: PiperModel
) -> EncodedPhrase:
    """The mean of what the voice makes of the phrase in each of its carriers.

    A long phrase needs only one carrier. A phrase with an imitated sound is read twice, once with
    each of the two sounds that stand in for it.
    """
    carriers = voice_set.carriers.get(words[-1].pause) or voice_set.carriers[""]
    symbols, bounds = _spell_phrase(words, accent, voice_set, 0)
    parts = []
    for text in dict.fromkeys((symbols, _spell_phrase(words, accent, voice_set, 1)[0])):
        for carrier in carriers if len(words) <= SHORT_PHRASE else carriers[:1]:
            prior, start = model.encode(carrier.format(text)), 2 * carrier.index("{")
            kept = slice(start - TOKENS_BEFORE, start + 2 * len(text) + TOKENS_AFTER)
            parts.append((prior.mean[:, kept], prior.deviation[:, kept], prior.frames[kept]))
    prior = TokenPrior(*(np.mean(values, axis=0) for values in zip(*parts, strict=True)))
    return EncodedPhrase(prior, tuple(TOKENS_BEFORE + 2 * bound for bound in bounds))


def _spell_phrase(
    words: Sequence[Word], accent: AccentCode, voice_set: VoiceSet, stand_in: int
) -> tuple[str, list[int]]:
    """The phrase in the voice's symbols, and the offsets of each phone and of the end."""
    symbols, bounds = "", list[int]()
    for word in words:
        symbols += " " * bool(bounds)
        for index, phone in enumerate(word.phones):
            stand_ins = voice_set.imitated.get(phone.symbol)
            symbol = stand_ins[stand_in] if stand_ins else phone.symbol
            bounds.append(len(symbols))
            symbols += voice_set.spell_phone(word.phones, index, accent, symbol)
    return symbols, [*bounds, len(symbols)]
