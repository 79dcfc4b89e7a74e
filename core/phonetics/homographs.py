"""Words spelled alike and said differently, and the linear model that tells which is meant.

A reading's score is a sum of weights for what stands round the word. Some belong to that reading
alone; the rest belong to its part of speech, and so carry over to words that were never seen.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from core.phonetics.affixes import PREFIXES, with_ending, with_prefix
from core.phonetics.conventions import divide_compound
from core.phonetics.ipa import read_ipa
from core.phonetics.sources import misaki_entries
from core.phonetics.surroundings import is_dated_past, is_heading, surroundings
from core.phonetics.syllables import stressed
from core.phonetics.tables import rows_by, table
from core.phonetics.tokens import Token
from core.phonetics.words import Accent, Pronunciation
from core.runtime.folders import RESOURCES

WEIGHTS = RESOURCES / "weights" / "homographs.safetensors"
SLOTS = 2**19
Weights = NDArray[np.floating]
_LABELS = {"n": "noun", "noun": "noun", "v": "verb", "verb": "verb", "adjective": "adjective"}
_NATIONAL = ("adjective", "name")
# The lexicon also lists rare readings, such as the verb "concert", so its usual one starts ahead.
_HEAD_START = 1.5


@dataclass(frozen=True)
class Reading:
    name: str  # the word and its place in homographs.tsv; empty if the lexicon alone gives it
    kinds: tuple[str, ...]
    said: Pronunciation


def ranked_readings(
    tokens: Sequence[Token], index: int, accent: Accent
) -> tuple[Pronunciation, ...]:
    """The likeliest first; none if the word is no homograph."""
    readings = readings_of(re.sub("[ˈˌ]", "", tokens[index].text.lower()), accent)
    order = rank(readings, tokens, index, _shipped()) if len(readings) > 1 else range(len(readings))
    return tuple(readings[place].said for place in order)


def rank(
    readings: Sequence[Reading], tokens: Sequence[Token], index: int, weights: Weights
) -> list[int]:
    """The places of the readings, best first. A word on its own keeps the table's order."""
    token, places = tokens[index], range(len(readings))
    after = tokens[index + 1] if index + 1 < len(tokens) else None
    if after and token.pause and after.text.lower() in _LABELS:  # "record (v)"
        return sorted(places, key=lambda n: _LABELS[after.text.lower()] not in readings[n].kinds)
    earlier = tokens[max(index - 2, 0) : index]
    alone = all(other.pause or other.sounds for other in earlier) and (
        token.pause or not after or after.sounds
    )
    if alone or token.quoted:
        # Only the capital tells "Polish" from "polish".
        national = _NATIONAL if token.text.istitle() else ()
        return sorted(places, key=lambda n: readings[n].kinds != national)
    scores = [weights[each].sum(dtype=float) for each in slots(readings, tokens, index)]
    scores[0] += _HEAD_START * (not readings[0].name)
    return sorted(places, key=lambda n: (-_certainty(readings, n, tokens, index), -scores[n]))


def _certainty(readings: Sequence[Reading], place: int, tokens: Sequence[Token], index: int) -> int:
    """What the writing settles is not left to the model: 1 for this reading, -1 against it."""
    kinds, word = readings[place].kinds, tokens[index].text
    if "past" in kinds:
        return int(is_dated_past(tokens, index))
    if "name" not in kinds:
        return 0
    if word.islower() or (place and kinds != _NATIONAL and is_heading(tokens, index)):
        return -1
    return int(kinds == _NATIONAL and word.istitle() and index > 0 and not tokens[index - 1].pause)


def slots(readings: Sequence[Reading], tokens: Sequence[Token], index: int) -> list[list[int]]:
    """For each reading, where its weights lie in the model's one array."""
    grammar, topic = surroundings(tokens, index)
    found = []
    for reading in readings:
        nominal = not {"noun", "adjective"}.isdisjoint(reading.kinds)
        owners = (f"verb {'verb' in reading.kinds}, nominal {nominal}", " ".join(reading.kinds))
        names = [f"{owner}|{clue}" for owner in owners for clue in grammar]
        if reading.name:
            names += [f"{reading.name}|{clue}" for clue in (*grammar, *topic)]
        found.append([crc32(name.encode()) % SLOTS for name in names])
    return found


@lru_cache(maxsize=4096)
def readings_of(word: str, accent: Accent) -> tuple[Reading, ...]:
    known = rows_by("homographs", "word")
    if word in known:
        rows = (row for row in table("homographs") if row["word"] == word)
        return tuple(
            Reading(f"{word} {place}", tuple(row["kinds"].split()), read_ipa(row[accent], accent))
            for place, row in enumerate(rows)
        )
    stem = word.removesuffix("'s") if word.endswith("'s") else word.removesuffix("s")
    if stem in known:
        allowed = {"noun", "name"} if "'" in word else {"noun", "verb"}
        return tuple(
            replace(reading, said=with_ending(reading.said, stem, "s", accent))
            for reading in readings_of(stem, accent)
            if allowed & set(reading.kinds) and "past" not in reading.kinds
        )
    prefix, _, stem = word.partition("-")
    if prefix in PREFIXES and stem in known:
        return tuple(
            replace(reading, said=with_prefix(prefix, reading.said, accent))
            for reading in readings_of(stem, accent)
        )
    tagged = {} if word in rows_by("corrections", "word") else misaki_entries(word, accent)
    if "VERB" in tagged and tagged["VERB"] != tagged["DEFAULT"]:
        pair = {"noun": tagged["DEFAULT"], "verb": tagged["VERB"]}
    elif "NOUN" in tagged and tagged["NOUN"] != tagged["DEFAULT"]:
        pair = {"verb": tagged["DEFAULT"], "noun": tagged["NOUN"]}
    else:
        return ()
    return tuple(
        Reading("", (kind,), divide_compound(stressed(said), word)) for kind, said in pair.items()
    )


@cache
def _shipped() -> Weights:
    from safetensors.numpy import load_file

    return load_file(WEIGHTS)["weights"]
