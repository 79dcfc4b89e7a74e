"""Pronounce one written word, out of context: look it up, build it from its parts, or guess."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from core.phonetics.affixes import (
    INFLECTIONS,
    PREFIXES,
    has_silent_r,
    joined,
    stems,
    with_ending,
    with_prefix,
)
from core.phonetics.british import to_british
from core.phonetics.conventions import likeness
from core.phonetics.dictionaries import listed
from core.phonetics.inventory import VOWELS
from core.phonetics.ipa import parse_ipa, read_ipa
from core.phonetics.phonics import babble, sound_out
from core.phonetics.sources import in_cmu, in_misaki, misaki_entries
from core.phonetics.syllables import stressed
from core.phonetics.tables import rows_by
from core.phonetics.words import Accent, Pronunciation, Segment
from core.runtime.errors import InputError

_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "þ": "th", "ð": "th"}
    | {"Æ": "Ae", "Œ": "Oe", "Ø": "O", "Ł": "L", "Đ": "D", "Þ": "Th", "ˈ": "", "ˌ": "", "ʻ": ""}
)
# In capitals these are letters, though the dictionary has a word with the same spelling.
_INITIALISMS = frozenset(
    ("ABC", "AD", "AI", "BA", "ER", "ETA", "EU", "ID", "LA", "MA", "OS", "PE", "UN")
)


@dataclass(frozen=True)
class Entry:
    readings: tuple[Pronunciation, ...]  # the usual one first
    guessed: bool = False
    strong: bool = False  # it takes no weak form
    exact: bool = False  # a person chose the first reading, sound by sound


@lru_cache(maxsize=50_000)
def pronounce(written: str, accent: Accent) -> Entry:
    word = plain_letters(written)
    if not re.fullmatch(r"[A-Za-z'.-]*[A-Za-z][A-Za-z'.-]*", word):
        raise InputError(
            f"“{written}” has a letter that English does not use; give its sounds as IPA between "
            "slashes."
        )
    if _is_spelled(word):
        return Entry((spell(word, accent),))
    if written != word and (found := listed(written, accent)):
        return Entry(found)
    if drill := babble(word, accent):
        return Entry((drill,), guessed=not is_known(word))
    if found := _listed_as_word(word, accent):
        return Entry(found)
    for stem, ending in stems(word, INFLECTIONS):
        if "'" in ending or is_known(stem) or (stem.isupper() and ending == "s"):
            entry = pronounce(stem, accent)
            built = (with_ending(said, stem, ending, accent) for said in entry.readings)
            return Entry(tuple(built), entry.guessed)
    prefix, _, rest = word.partition("-")
    certain = prefix.lower() in PREFIXES and bool(rest) and not pronounce(rest, accent).guessed
    return Entry((stressed(_unlisted(word, accent)),), guessed=not certain)


def plain_letters(word: str) -> str:
    """Without accents: "café" is looked up as "cafe"."""
    letters = unicodedata.normalize("NFD", word.translate(_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_known(word: str) -> bool:
    small = word.lower()
    return in_cmu(small) or small in rows_by("corrections", "word") or in_misaki(small, "gb")


def spell(word: str, accent: Accent) -> Pronunciation:
    """By the names of its letters, with the main stress on the last."""
    said: Pronunciation = ()
    for letter in filter(str.isalpha, word.lower()):
        name = read_ipa(rows_by("alphabet", "letter")[letter][accent], accent)
        links = bool(said) and name[0].symbol in VOWELS and has_silent_r(said, "r", accent)
        said = (*said, Segment("ɹ"), *name) if links else joined(said, name)
    return stressed(said)


def hyphenated_parts(word: str) -> list[str]:
    """ "Well-known" is two words, but "e-mail", "non-stop" and "ba-na-na" are each one."""
    parts = word.split("-")
    if len(parts) == 1 or all(len(part) == 1 for part in parts):
        return parts
    plain = plain_letters(word).lower()
    whole_words = all(len(part) > 2 and in_misaki(part, "gb") for part in plain.split("-"))
    if parts[0].lower() in PREFIXES and len(parts) == 2:
        return [word]
    divided = not whole_words or (not word[1:].islower() and not word.istitle())
    if divided and len(set(parts)) > 1 and in_misaki(plain.replace("-", ""), "gb"):
        return [word]
    return [word] if not whole_words and in_cmu(plain) and len(parts) == 2 else parts


def _is_spelled(word: str) -> bool:
    if len(word) == 1 or "." in word:
        return True
    if not word.isupper() or not word.isalpha() or word.lower() in rows_by("corrections", "word"):
        return False
    if word in _INITIALISMS or in_misaki(word.lower(), "gb"):
        return word in _INITIALISMS
    named = spell(word, "us")
    as_letters = [*misaki_entries(word, "us").values(), *listed(word, "us")]
    if as_letters:
        return any(likeness(said, named) >= 0.7 and len(said) == len(named) for said in as_letters)
    return len(word) <= 3 or (len(word) <= 5 and not sound_out(word.lower()) and not is_known(word))


def _listed_as_word(word: str, accent: Accent) -> tuple[Pronunciation, ...]:
    if word.endswith("in'") and len(word) > 4:
        return tuple((*said[:-1], Segment("n")) for said in listed(word[:-1] + "g", accent))
    spellings = [word, word.replace("-", "")]
    # A contraction typed without its apostrophe.
    spellings += [re.sub("(?<=n)(?=t$)|(?<=[uy])(?=re$|ve$|ll$)", "'", word.lower())]
    return next(
        filter(None, (listed(spelling, accent) for spelling in dict.fromkeys(spellings))), ()
    )


def _unlisted(word: str, accent: Accent) -> Pronunciation:
    letters = re.sub("[^a-z]", "", word.lower())
    if held := re.fullmatch(r"([fvszmnlr])\1+|(s)+h+|(t)h{2,}", letters):
        return parse_ipa(held[1] or ("ʃ" if held[2] else "θ"), accent)
    for copies in (r"\1\1", r"\1"):  # "goood", "sooo"
        shorter = re.sub(r"(.)\1{2,}", copies, letters)
        if shorter != letters and len(shorter) > 1 and in_misaki(shorter, "gb"):
            return pronounce(shorter, accent).readings[0]
    if not re.search("[aeiouy]", letters):
        return spell(letters, accent)
    if compound := _compound(word, letters, accent):
        return compound
    from core.phonetics.guessing import guess

    american = sound_out(letters) or guess(letters) or spell(letters, "us")
    return to_british(american, letters) if accent == "gb" else american


def _compound(word: str, letters: str, accent: Accent) -> Pronunciation:
    for prefix in PREFIXES:
        rest = letters.removeprefix(prefix)
        marked = word.lower().startswith(f"{prefix}-")
        if rest != letters and (marked or (len(rest) > 4 and in_misaki(rest, "gb"))):
            return with_prefix(prefix, pronounce(rest, accent).readings[0], accent)
    camel = [match.start() for match in re.finditer("(?<=[a-z])[A-Z]", word) if word.isalpha()]
    cuts = sorted(range(4, len(letters) - 3), key=lambda cut: abs(2 * cut - len(letters)))
    for cut in camel + cuts:
        parts = letters[:cut], letters[cut:]
        if all(is_known(part) and (cut in camel or in_misaki(part, "gb")) for part in parts):
            first, second = (pronounce(part, accent).readings[0] for part in parts)
            lesser = tuple(replace(segment, stress=2 * bool(segment.stress)) for segment in second)
            return joined(first, lesser)
    return ()
