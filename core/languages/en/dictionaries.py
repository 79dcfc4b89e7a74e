"""What the dictionaries, taken together, say of one spelling in each accent."""

import re
from functools import lru_cache

from core.languages.accent import AccentCode
from core.languages.en.affixes import stems, with_ending
from core.languages.en.british import to_british
from core.languages.en.dictionary_conventions import (
    american_conventions,
    british_conventions,
    divide_compound,
    similarity,
    with_full_vowels,
)
from core.languages.en.dictionary_files import (
    MisakiGrade,
    cmu_entries,
    in_cmu,
    in_misaki,
    misaki_entries,
)
from core.languages.en.inventory import is_syllabic
from core.languages.en.ipa import read_ipa
from core.languages.en.stress import with_main_stress
from core.languages.en.tables import read_table, rows_by
from core.phonetics.words import Pronunciation

Readings = tuple[Pronunciation, ...]
# Each accent's lexicon files a word under its own spelling, whichever was typed.
_OUR = "(?=$|s$|ite|able|ful|less|hood|er|ed|ing)"
_RESPELLINGS = {
    "us": (
        (f"(?<=...)our{_OUR}", "or"), ("(?<=[^c][tb])re(?=s?$)", "er"),
        ("(?<=...[iy])s(?=e[ds]?$|ing|ation)", "z"), ("gramme", "gram"),
        ("(?<=.)[ao]e(?=[dmn]..|tus)", "e"), ("oeuvre", "euver"), ("^scept", "skept"),
        ("^pyj", "paj"), ("ghurt", "gurt"), ("ellery", "elry"), ("(?<=m)ould", "old"),
        ("lette(?=s?$)", "let"), ("(?<=...[io])l(?=s?$)|(?<=i)l(?=ful|ment)", "ll"),
        ("gne$", "gna"),
    ),
    "gb": (
        (f"or{_OUR}", "our"), ("(?<=[tb])er(?=s?$)", "re"), ("ense", "ence"),
        ("(?<=i)s(?=e|ing|ation)", "z"), ("(?<=y)z", "s"), ("(?<=e)l(?=ed|ing|er)", "ll"),
        ("gram$", "gramme"), ("og$", "ogue"), ("euver", "oeuvre"), ("^must(?=ache)", "moust"),
    ),
}  # fmt: skip
_VERB_ENDINGS = ("ed", "ing")


@lru_cache(maxsize=4096)
def look_up(word: str, accent: AccentCode) -> Readings:
    """The word's pronunciations, the usual one first; empty if no dictionary holds it."""
    if corrected := _corrections_for(word, accent):
        return corrected
    for stem, ending in stems(word.lower(), ("s", "'s", *_VERB_ENDINGS)):
        own = _as_verb(stem, accent) if ending in _VERB_ENDINGS else ()
        own = own or (_corrections_for(stem, accent) if len(stem) > 3 else ())
        if own and _is_regular(word, stem, ending, own[0]):
            return tuple(with_ending(reading, stem, ending, accent) for reading in own)
    return _american(word) if accent == "us" else _british(word)


def _corrections_for(word: str, accent: AccentCode) -> Readings:
    row = rows_by("corrections", "word").get(word.lower())
    return tuple(read_ipa(ipa, accent) for ipa in row[accent].split()) if row else ()


def _as_verb(word: str, accent: AccentCode) -> Readings:
    """A homograph's readings as a verb, from which "recorded" and "recording" are built."""
    rows = read_table("homographs") if word in rows_by("homographs", "word") else ()
    verbs = [row for row in rows if row["word"] == word and row["kinds"].endswith("verb")]
    return tuple(read_ipa(row[accent], accent) for row in verbs)


def _misaki(word: str, accent: AccentCode, grade: MisakiGrade, tag: str = "DEFAULT") -> Readings:
    """Misaki's entries for the common word and then for the name, where there are both."""
    found = (misaki_entries(form, accent, grade) for form in (word.lower(), word.capitalize()))
    return tuple(
        with_main_stress(each.get(tag) or each["DEFAULT"]) for each in found if "DEFAULT" in each
    )


def _other_spellings(word: str, accent: AccentCode) -> list[str]:
    forms = (re.sub(old, new, word.lower()) for old, new in _RESPELLINGS[accent])
    return [form for form in forms if form != word.lower()]


def _american(word: str) -> Readings:
    """CMU's entries, ranked and adjusted by misaki's.

    CMU's sounds are nearest to learners' dictionaries, but its order and its weak syllables are
    haphazard.
    """
    guides = _misaki(word, "us", "gold")
    for form in () if guides else _other_spellings(word, "us"):
        if (not in_cmu(word.lower()) or in_misaki(form, "us")) and look_up(form, "us"):
            return look_up(form, "us")
    guides = guides or _from_stem(word, "us")[:1]
    variants = [reading for reading in cmu_entries(word) if any(s.stress for s in reading)]
    if not variants:
        return guides or cmu_entries(word) or _misaki(word, "us", "silver")
    guide = guides[0] if guides else ()
    british = _misaki(word, "gb", "gold")[:1]
    model = with_full_vowels(guide, british[0]) if british else guide
    settled = [american_conventions(reading, model, word) for reading in variants]
    # The earlier entry wins unless a later one is clearly nearer.
    scores = [similarity(reading, guide) - 0.02 * place for place, reading in enumerate(settled)]
    ranked = tuple(sorted(settled, key=lambda reading: -scores[settled.index(reading)]))
    disputed = (
        guide and _main_stress(ranked[0]) != _main_stress(guide) and in_misaki(word.lower(), "us")
    )
    # Where the American and British lexicons agree on the stress, they outvote CMU.
    if disputed and british and _main_stress(british[0]) == _main_stress(to_british(guide, word)):
        return (divide_compound(guide, word), *ranked)
    return ranked


def _british(word: str) -> Readings:
    american = _american(word)[:1]
    converted = with_main_stress(to_british(american[0], word)) if american else ()
    found = list(_misaki(word, "gb", "gold"))
    if not in_misaki(word.lower(), "gb") and not (found and word[0].isupper()):
        # These may be another word's, or generated, so each must agree with the American entry.
        others = [
            reading
            for form in _other_spellings(word, "gb")
            for reading in _misaki(form, "gb", "gold")
        ]
        others += _from_stem(word, "gb")
        found += [
            reading for reading in others if not converted or similarity(reading, converted) >= 0.5
        ]
    if not found:
        silver = _misaki(word, "gb", "silver")
        found = [
            reading for reading in silver if not converted or _same_main_stress(reading, converted)
        ]
    reading = max(found, key=lambda reading: similarity(reading, converted), default=converted)
    return (british_conventions(reading, american, word),) if reading else ()


def _from_stem(word: str, accent: AccentCode) -> Readings:
    """The word built regularly from each possible stem that the checked lexicon holds."""
    built = []
    for stem, ending in stems(word.lower()):
        tag = "VERB" if ending in _VERB_ENDINGS else "DEFAULT"
        for reading in (_corrections_for(stem, accent) or _misaki(stem, accent, "gold", tag))[:1]:
            if len(stem) > 1 and _is_regular(word, stem, ending, reading):
                built.append(with_ending(reading, stem, ending, accent))
    return tuple(built)


def _is_regular(word: str, stem: str, ending: str, reading: Pronunciation) -> bool:
    """Whether CMU, too, has the word as this stem and ending: "wolves" is not, nor "Andes"."""
    entries = cmu_entries(word)
    built = [with_ending(each, stem, ending, "us") for each in cmu_entries(stem) or (reading,)]
    return not entries or any(_same_main_stress(one, other) for one in built for other in entries)


def _same_main_stress(one: Pronunciation, other: Pronunciation) -> bool:
    return _main_stress(one) == _main_stress(other) and similarity(one, other) >= 0.7


def _main_stress(reading: Pronunciation) -> list[tuple[int, str]]:
    """The index and vowel of the stressed syllable. /ɔ/ counts as /ɑ/, as for many Americans."""
    peaks = enumerate(filter(is_syllabic, with_main_stress(reading)))
    return [(place, peak.symbol.replace("ɔ", "ɑ")) for place, peak in peaks if peak.stress == 1]
