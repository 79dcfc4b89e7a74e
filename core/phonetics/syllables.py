"""Divide a pronunciation into syllables, and give it stress where none was marked."""

from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

from core.phonetics.inventory import SOUNDS, STRESSED_FORM, VOWELS, is_nucleus
from core.phonetics.words import Phone, Pronunciation, Segment

# The clusters that can begin an English syllable.
_ONSETS = frozenset(
    "pl pɹ pj bl bɹ bj tɹ tw tj dɹ dw dj kl kɹ kw kj ɡl ɡɹ ɡw ɡj fl fɹ fj vj θɹ θw θj ʃɹ hj hw "  # noqa: SIM905
    "mj nj lj zj sp st sk sf sm sn sl sw sj spl spɹ spj stɹ stj skɹ skw skj skl".split()
)


def syllabify(segments: Pronunciation) -> tuple[Phone, ...]:
    """Each syllable takes the longest onset that English allows, unless its start is marked."""
    nuclei = [index for index, segment in enumerate(segments) if is_nucleus(segment)]
    starts = [_start(segments, before, nucleus) for before, nucleus in pairwise(nuclei)]
    phones = []
    for index, segment in enumerate(segments):
        syllable = bisect_right(starts, index)
        stress = segments[nuclei[syllable]].stress if nuclei else 0
        arpabet = SOUNDS[segment.symbol].arpabet
        if arpabet and segment.symbol in VOWELS:
            arpabet += str(stress)
        phones.append(
            Phone(segment.symbol, arpabet, segment.symbol, stress, syllable, segment.traits)
        )
    return tuple(phones)


def segments_of(phones: tuple[Phone, ...]) -> Pronunciation:
    """The pronunciation that these phones came from, without what their context added."""
    return tuple(
        Segment(
            phone.symbol,
            phone.stress if is_nucleus(phone) else 0,
            phone.traits & {"syllabic"},
            opens=index > 0 and phone.syllable != phones[index - 1].syllable,
        )
        for index, phone in enumerate(phones)
        if "linking" not in phone.traits
    )


def stressed(segments: Pronunciation) -> Pronunciation:
    """With exactly one main stress, as a word has on its own, unless every vowel is a schwa."""
    full = [i for i, s in enumerate(segments) if s.symbol in VOWELS - STRESSED_FORM.keys()]
    primary = [i for i, segment in enumerate(segments) if segment.stress == 1]
    secondary = [i for i in full if segments[i].stress == 2]
    strong = [i for i in full if segments[i].symbol != "ɪ"]
    # An initial /ɪ/ is usually a weak prefix when a diphthong or long vowel follows: "believe".
    long = [i for i in strong[:1] if i < len(segments) - 1]
    main = primary[-1:] or secondary[:1] or long or full[:1]
    return tuple(
        replace(segment, stress=1 if index in main else 2) if index in main + primary else segment
        for index, segment in enumerate(segments)
    )


def _start(segments: Pronunciation, before: int, nucleus: int) -> int:
    between = range(before + 1, nucleus + 1)
    marked = [index for index in between if segments[index].opens]
    if marked:
        return marked[-1]
    for index in between[:-1]:
        onset = [segment.symbol for segment in segments[index:nucleus]]
        if "".join(onset) in _ONSETS or (len(onset) == 1 and onset != ["ŋ"]):
            return index
    return nucleus
