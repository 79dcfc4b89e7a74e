"""Words that are spelled alike and said differently, and the linear model that tells which is meant.

A reading's score is a sum of weights for what stands round the word. Some belong to that reading
alone; the rest belong to its part of speech, and so carry over to words that were never seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from core.phonetics.endings import with_ending
from core.phonetics.ipa import read_ipa
from core.phonetics.sources import misaki_entries
from core.phonetics.surroundings import surroundings
from core.phonetics.syllables import stressed
from core.phonetics.tables import table
from core.phonetics.tokens import Token
from core.phonetics.words import Accent, Pronunciation
from core.runtime.folders import RESOURCES

WEIGHTS = RESOURCES / "weights" / "homographs.safetensors"
_LABELS = {"n": "noun", "v": "verb"} | {
    kind: kind for kind in ("noun", "verb", "adjective", "past")
}
SLOTS = 2**19
Weights = NDArray[np.floating]


@dataclass(frozen=True)
class Reading:
    name: str  # the word and its place in homographs.tsv; empty if the lexicon alone gives it
    kinds: tuple[str, ...]
    said: Pronunciation


def ranked_readings(
    tokens: Sequence[Token], index: int, accent: Accent
) -> tuple[Pronunciation, ...]:
    """The likeliest first; none if the word is no homograph."""
    readings = readings_of(tokens[index].text.lower(), accent)
    order = rank(readings, tokens, index, _shipped()) if len(readings) > 1 else range(len(readings))
    return tuple(readings[place].said for place in order)


def rank(
    readings: Sequence[Reading], tokens: Sequence[Token], index: int, weights: Weights
) -> list[int]:
    """The places of the readings, best first. A word on its own keeps the table's order."""
    word = tokens[index].text
    opens = index == 0 or tokens[index - 1].pause
    closes = index == len(tokens) - 1 or tokens[index].pause
    before, after = tokens[max(index - 2, 0) : index], tokens[index + 1 : index + 2]
    listed = all(token.pause or token.sounds for token in before) or not after
    label = _LABELS.get(after[0].text.lower()) if after and closes else None
    if label:  # "record (v)"
        return sorted(range(len(readings)), key=lambda place: label not in readings[place].kinds)
    if opens and closes and listed or tokens[index].quoted:
        # Only the capital tells "Polish" from "polish".
        national = [word.istitle() and r.kinds == ("adjective", "name") for r in readings]
        return sorted(range(len(readings)), key=lambda place: not national[place])
    scores = [weights[places].sum(dtype=float) for places in slots(readings, tokens, index)]
    return sorted(range(len(readings)), key=lambda place: -scores[place])


def slots(readings: Sequence[Reading], tokens: Sequence[Token], index: int) -> list[list[int]]:
    """For each reading, where its weights lie in the model's one array."""
    grammar, topic = surroundings(tokens, index)
    found = []
    for place, reading in enumerate(readings):
        families = {
            "verb" if "verb" in reading.kinds else "",
            "nominal" if {"noun", "adjective"} & set(reading.kinds) else "",
        } - {""}
        owners = ["+".join(sorted(families)), "=" + " ".join(reading.kinds)]
        names = [f"{owner}|{clue}" for owner in owners for clue in grammar]
        if reading.name:
            names += [f"{reading.name}|{clue}" for clue in (*grammar, *topic)]
        names += ["usual"] * 3 * (place == 0)
        found.append([crc32(name.encode()) % SLOTS for name in names])
    return found


@cache
def readings_of(word: str, accent: Accent) -> tuple[Reading, ...]:
    rows = [row for row in table("homographs") if row["word"] == word]
    if rows:
        return tuple(
            Reading(f"{word} {place}", tuple(row["kinds"].split()), read_ipa(row[accent], accent))
            for place, row in enumerate(rows)
        )
    stem = word.removesuffix("'s") if word.endswith("'s") else word.removesuffix("s")
    if stem != word and any(row["word"] == stem for row in table("homographs")):
        allowed = {"noun", "name"} if "'" in word else {"noun", "verb"}
        return tuple(
            Reading(reading.name, reading.kinds, with_ending(reading.said, stem, "s", accent))
            for reading in readings_of(stem, accent)
            if allowed & set(reading.kinds) and "past" not in reading.kinds
        )
    tagged = misaki_entries(word, accent)
    if "VERB" in tagged and tagged["VERB"] != tagged["DEFAULT"]:
        pair = {"noun": tagged["DEFAULT"], "verb": tagged["VERB"]}
    elif "NOUN" in tagged and tagged["NOUN"] != tagged["DEFAULT"]:
        pair = {"verb": tagged["DEFAULT"], "noun": tagged["NOUN"]}
    else:
        return ()
    return tuple(Reading("", (kind,), stressed(said)) for kind, said in pair.items())


@cache
def _shipped() -> Weights:
    from safetensors.numpy import load_file

    return load_file(WEIGHTS)["weights"]
