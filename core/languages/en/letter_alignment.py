"""Find the letters that spell each sound of a word."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from core.languages.en.inventory import VOWELS
from core.languages.en.tables import read_table

Span = tuple[int, int]
_SILENT_COST, _SHARED_COST, _UNUSUAL_COST, _UNSPELLED_COST = 1.0, 0.6, 2.0, 2.2
# In "jungle" and "tables" these two letters spell the vowel and the l together, in the other order.
_LE = re.compile(r"(?<=[bcdfgkpstxz])le(?=[sd]?$)")


@lru_cache(maxsize=4096)
def align_letters(spelling: str, symbols: tuple[str, ...]) -> tuple[Span, ...]:
    """The span of the spelling for each symbol, on the alignment of least cost.

    A silent letter belongs to no sound, and the x of "box" belongs to two.
    """
    letters = "".join(unicodedata.normalize("NFD", letter.lower())[0] for letter in spelling)
    best: dict[int, tuple[float, tuple[Span, ...]]] = {0: (0.0, ())}
    for symbol in symbols:
        for position in range(len(letters)):
            if position in best:
                skipped = (best[position][0] + _SILENT_COST, best[position][1])
                best[position + 1] = min(best.get(position + 1, skipped), skipped)
        reached: dict[int, tuple[float, tuple[Span, ...]]] = {}
        for position, (cost, spans) in best.items():
            for step_cost, span in _candidate_spans(letters, position, symbol):
                end, path = (
                    max(position, span[1] if step_cost != _UNSPELLED_COST else 0),
                    (cost + step_cost, (*spans, span)),
                )
                reached[end] = min(reached.get(end, path), path)
        best = reached
    _, spans = min(
        (cost + _SILENT_COST * (len(letters) - end), spans) for end, (cost, spans) in best.items()
    )
    ending = _LE.search(letters)
    if ending and any(a == ending.start() + 1 and b == ending.end() for a, b in spans):
        return spans  # "bled", where the e has a sound of its own
    return tuple(ending.span() if ending and a == ending.start() else (a, b) for a, b in spans)


def _candidate_spans(letters: str, position: int, symbol: str) -> Iterator[tuple[float, Span]]:
    usual = _spellings().get(symbol, ())
    for spelling in usual:
        if letters.startswith(spelling, position):
            # Break a tie so that the i of "nation" goes with the consonant.
            yield (
                -0.01 * len(spelling) * (symbol not in VOWELS),
                (position, position + len(spelling)),
            )
    if position and letters[position - 1] in usual:
        yield _SHARED_COST, (position - 1, position)
    if position < len(letters):
        alike = (letters[position] in "aeiouy") == (symbol in VOWELS)
        yield _UNUSUAL_COST * (1 if alike else 2), (position, position + 1)
    nearest = min(position, len(letters) - 1)
    yield _UNSPELLED_COST, (nearest, nearest + 1)


@cache
def _spellings() -> dict[str, tuple[str, ...]]:
    return {
        symbol: tuple(row["letters"].split())
        for row in read_table("letters")
        for symbol in row["sounds"].split()
    }
