"""What the dictionaries, taken together, say of one spelling in each accent."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from core.phonetics.british import to_british
from core.phonetics.endings import stems, with_ending
from core.phonetics.inventory import STRESSED_FORM, VOWELS, is_nucleus
from core.phonetics.ipa import read_ipa
from core.phonetics.sources import Grade, cmu_entries, misaki_entries
from core.phonetics.syllables import stressed
from core.phonetics.tables import rows_by
from core.phonetics.words import Accent, Pronunciation, Segment

# American spellings and their British ones, under which the British lexicon files a word.
_RESPELLINGS = (
    ("or(?=$|ite|able|ful|less|hood|er|ed|ing|s$)", "our"), ("(?<=[tb])er(?=s?$)", "re"),
    ("ense", "ence"), ("(?<=[iy])s(?=e|ing|ation)", "z"), ("(?<=y)z", "s"),
    ("(?<=e)l(?=ed|ing|er)", "ll"), ("gram$", "gramme"), ("og$", "ogue"),
)  # fmt: skip


def listed(word: str, accent: Accent) -> tuple[Pronunciation, ...]:
    """Its pronunciations, the usual one first; none if no dictionary holds it."""
    corrected = _corrected(word, accent)
    if corrected:
        return corrected
    for stem, ending in stems(word.lower(), ("s", "'s")):
        if corrected := _corrected(stem, accent) if len(stem) > 3 else ():
            return tuple(with_ending(said, stem, ending, accent) for said in corrected)
    return _american(word) if accent == "us" else _british(word)


def likeness(one: Pronunciation, other: Pronunciation) -> float:
    """From 0 to 1. A vowel with the main stress differs from the same vowel without it."""
    first, second = ([(s.symbol, s.stress == 1) for s in said] for said in (one, other))
    return SequenceMatcher(None, first, second).ratio()


def _corrected(word: str, accent: Accent) -> tuple[Pronunciation, ...]:
    rows = rows_by("corrections", "word")
    row = rows.get(word) or rows.get(word.lower()) or rows.get(word.title() * word.isupper())
    return tuple(read_ipa(ipa, accent) for ipa in row[accent].split()) if row else ()


def _misaki(word: str, accent: Accent, grade: Grade) -> Pronunciation:
    """A capital first looks for a name, unless the small letters spell an everyday word too."""
    for spelling in (word.lower(), word.capitalize()):
        if entries := misaki_entries(spelling, accent, grade):
            return stressed(entries.get("DEFAULT") or next(iter(entries.values())))
    return ()


def _american(word: str) -> tuple[Pronunciation, ...]:
    """CMU's sounds are nearest to learners' dictionaries, but its order and lesser stresses are
    arbitrary, so misaki's entry settles those."""
    guide = _misaki(word, "us", "gold")
    variants = [_lax_before_r(said) for said in cmu_entries(word)]
    if not variants:
        found = guide or _from_stem(word, "us") or _misaki(word, "us", "silver")
        return (found,) if found else ()
    guide = guide or _from_stem(word, "us")
    full = [said for said in variants if any(s.stress for s in said)] or variants
    full = [said for said in full if [s.symbol for s in said[:2]] != ["h", "w"]] or full
    ranked = sorted((_restressed(said, guide) for said in full), key=lambda s: -likeness(s, guide))
    return tuple(ranked)


def _british(word: str) -> tuple[Pronunciation, ...]:
    respelled = (re.sub(old, new, word.lower()) for old, new in _RESPELLINGS)
    american = _american(word)
    converted = stressed(to_british(american[0], word)) if american else ()
    if gold := _misaki(word, "gb", "gold"):
        return (gold,)
    # These may be of another word, or generated: each must agree with the American entry.
    candidates = [
        _misaki(spelling, "gb", "gold") for spelling in respelled if spelling != word.lower()
    ]
    candidates += [_from_stem(word, "gb", converted), _misaki(word, "gb", "silver")]
    found = next((said for said in candidates if said and _agrees(said, converted)), converted)
    return (found,) if found else ()


def _from_stem(word: str, accent: Accent, check: Pronunciation = ()) -> Pronunciation:
    """The regular form of a stem that the checked lexicon holds."""
    for stem, ending in stems(word.lower()):
        said = (*_corrected(stem, accent), _misaki(stem, accent, "gold"))[0]
        if said and len(stem) > 1:
            built = with_ending(said, stem, ending, accent)
            if not check or _is_regular(word, stem, ending):
                return built
    return ()


def _is_regular(word: str, stem: str, ending: str) -> bool:
    """Whether CMU, too, has the word as this stem and ending: "Wales" is, "Andes" is not."""
    built = [with_ending(said, stem, ending, "us") for said in cmu_entries(stem)]
    return not built or any(
        _agrees(stressed(one), stressed(other), exactly=True)
        for one in built
        for other in cmu_entries(word)
    )


def _agrees(said: Pronunciation, check: Pronunciation, exactly: bool = False) -> bool:
    if not check:
        return True
    one, other = ([s.stress == 1 for s in each if is_nucleus(s)] for each in (said, check))
    same_stress = [*one, True].index(True) == [*other, True].index(True)
    vowels = [[s.symbol for s in each if s.stress == 1] for each in (said, check)]
    return same_stress and likeness(said, check) >= 0.6 and (not exactly or vowels[0] == vowels[1])


def _restressed(said: Pronunciation, guide: Pronunciation) -> Pronunciation:
    nuclei = [index for index, segment in enumerate(said) if segment.symbol in VOWELS]
    pattern = [segment.stress for segment in guide if is_nucleus(segment)]
    fits = (
        len(nuclei) == len(pattern) and 1 in pattern and said[nuclei[pattern.index(1)]].stress == 1
    )
    result = list(said if fits else stressed(said))
    for place, index in enumerate(nuclei):
        segment = result[index]
        if fits and segment.stress:
            result[index] = replace(
                segment, stress=pattern[place] or 2 * (segment.symbol in STRESSED_FORM.values())
            )
        elif segment.stress == 2 and segment.symbol in ("i", "oʊ") and index == len(said) - 1:
            result[index] = replace(segment, stress=0)
    return tuple(result)


def _lax_before_r(said: Pronunciation) -> Pronunciation:
    """CMU has "here" with the vowel of "he" but "near" with that of "nip"; they rhyme."""
    lax = {"i": "ɪ", "u": "ʊ"}
    return tuple(
        replace(segment, symbol=lax[segment.symbol])
        if segment.symbol in lax and segment.stress == 1 and after.symbol == "ɹ"
        else segment
        for segment, after in zip(said, (*said[1:], Segment("")), strict=True)
    )
