"""What the dictionaries, taken together, say of one spelling in each accent."""

import re
from functools import lru_cache

from core.phonetics.affixes import stems, with_ending
from core.phonetics.british import to_british
from core.phonetics.conventions import (
    american_conventions,
    british_conventions,
    divide_compound,
    likeness,
    with_full_vowels,
)
from core.phonetics.inventory import is_nucleus
from core.phonetics.ipa import read_ipa
from core.phonetics.sources import Grade, cmu_entries, in_cmu, in_misaki, misaki_entries
from core.phonetics.syllables import stressed
from core.phonetics.tables import rows_by, table
from core.phonetics.words import Accent, Pronunciation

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
def listed(word: str, accent: Accent) -> Readings:
    """Its pronunciations, the usual one first; none if no dictionary holds it."""
    if corrected := _corrected(word, accent):
        return corrected
    for stem, ending in stems(word.lower(), ("s", "'s", *_VERB_ENDINGS)):
        own = _as_verb(stem, accent) if ending in _VERB_ENDINGS else ()
        own = own or (_corrected(stem, accent) if len(stem) > 3 else ())
        if own and _is_regular(word, stem, ending, own[0]):
            return tuple(with_ending(said, stem, ending, accent) for said in own)
    return _american(word) if accent == "us" else _british(word)


def _corrected(word: str, accent: Accent) -> Readings:
    row = rows_by("corrections", "word").get(word.lower())
    return tuple(read_ipa(ipa, accent) for ipa in row[accent].split()) if row else ()


def _as_verb(word: str, accent: Accent) -> Readings:
    """ "Recorded" and "recording" come from the verb "record", whatever the noun does."""
    rows = table("homographs") if word in rows_by("homographs", "word") else ()
    verbs = [row for row in rows if row["word"] == word and row["kinds"].endswith("verb")]
    return tuple(read_ipa(row[accent], accent) for row in verbs)


def _misaki(word: str, accent: Accent, grade: Grade, tag: str = "DEFAULT") -> Readings:
    """The everyday word and then the name, where there are both."""
    found = (misaki_entries(form, accent, grade) for form in (word.lower(), word.capitalize()))
    return tuple(stressed(each.get(tag) or each["DEFAULT"]) for each in found if "DEFAULT" in each)


def _respelled(word: str, accent: Accent) -> list[str]:
    forms = (re.sub(old, new, word.lower()) for old, new in _RESPELLINGS[accent])
    return [form for form in forms if form != word.lower()]


def _american(word: str) -> Readings:
    """CMU's sounds are nearest to learners' dictionaries, but its order and its weak syllables
    are haphazard, so misaki's entry settles those."""
    guides = _misaki(word, "us", "gold")
    for form in () if guides else _respelled(word, "us"):
        if (not in_cmu(word.lower()) or in_misaki(form, "us")) and listed(form, "us"):
            return listed(form, "us")
    guides = guides or _from_stem(word, "us")[:1]
    variants = [said for said in cmu_entries(word) if any(s.stress for s in said)]
    if not variants:
        return guides or cmu_entries(word) or _misaki(word, "us", "silver")
    guide = guides[0] if guides else ()
    british = _misaki(word, "gb", "gold")[:1]
    model = with_full_vowels(guide, british[0]) if british else guide
    settled = [american_conventions(said, model, word) for said in variants]
    # The earlier entry wins unless a later one is clearly nearer.
    scores = [likeness(said, guide) - 0.02 * place for place, said in enumerate(settled)]
    ranked = tuple(sorted(settled, key=lambda said: -scores[settled.index(said)]))
    disputed = guide and _beat(ranked[0]) != _beat(guide) and in_misaki(word.lower(), "us")
    # Where the American and British lexicons agree on the stress, they outvote CMU.
    if disputed and british and _beat(british[0]) == _beat(to_british(guide, word)):
        return (divide_compound(guide, word), *ranked)
    return ranked


def _british(word: str) -> Readings:
    american = _american(word)[:1]
    converted = stressed(to_british(american[0], word)) if american else ()
    found = list(_misaki(word, "gb", "gold"))
    if not in_misaki(word.lower(), "gb") and not (found and word[0].isupper()):
        # These may be another word's, or generated, so each must agree with the American entry.
        others = [said for form in _respelled(word, "gb") for said in _misaki(form, "gb", "gold")]
        others += _from_stem(word, "gb")
        found += [said for said in others if not converted or likeness(said, converted) >= 0.5]
    if not found:
        silver = _misaki(word, "gb", "silver")
        found = [said for said in silver if not converted or _same_beat(said, converted)]
    said = max(found, key=lambda said: likeness(said, converted), default=converted)
    return (british_conventions(said, american, word),) if said else ()


def _from_stem(word: str, accent: Accent) -> Readings:
    """The regular forms of those of its possible stems that the checked lexicon holds."""
    built = []
    for stem, ending in stems(word.lower()):
        tag = "VERB" if ending in _VERB_ENDINGS else "DEFAULT"
        for said in (_corrected(stem, accent) or _misaki(stem, accent, "gold", tag))[:1]:
            if len(stem) > 1 and _is_regular(word, stem, ending, said):
                built.append(with_ending(said, stem, ending, accent))
    return tuple(built)


def _is_regular(word: str, stem: str, ending: str, said: Pronunciation) -> bool:
    """Whether CMU, too, has the word as this stem and ending: "wolves" is not, nor "Andes"."""
    entries = cmu_entries(word)
    built = [with_ending(each, stem, ending, "us") for each in cmu_entries(stem) or (said,)]
    return not entries or any(_same_beat(one, other) for one in built for other in entries)


def _same_beat(one: Pronunciation, other: Pronunciation) -> bool:
    return _beat(one) == _beat(other) and likeness(one, other) >= 0.7


def _beat(said: Pronunciation) -> list[tuple[int, str]]:
    """The stressed syllable and its vowel. Many Americans merge /ɔ/ and /ɑ/."""
    peaks = enumerate(filter(is_nucleus, stressed(said)))
    return [(place, peak.symbol.replace("ɔ", "ɑ")) for place, peak in peaks if peak.stress == 1]
