"""How word lists and learners' glossaries of English are written."""

import re
from functools import lru_cache

from core.languages.accent import AccentCode
from core.languages.en.affixes import stems
from core.languages.en.dictionary_files import in_cmu, in_misaki
from core.languages.en.homographs import readings_of
from core.languages.en.lexicon import plain_letters
from core.languages.language import ListConventions
from core.phonetics.words import Pronunciation

_NAMES = (
    "english inglés ingles inglês anglais englisch inglese engels engelsk engelska angielski "
    "anglicky ingilizce i̇ngilizce английский англійська 英语 英語 英文 영어 الإنجليزية"
)
_LABELS = {
    "noun": "noun n cn un 名 名词 名詞 명사 sustantivo",
    "verb": "verb v vb vt vi 动 动词 動 動詞 동사 verbo",
    "adjective": "adjective adj a 形 形容词 形容詞 형용사 adjetivo",
    "past": "past pp pt",
    "other": "adverb adv preposition prep pronoun pron conjunction conj determiner det interjection"
    " interj excl num aux modal phr pl 副词 副詞",
}
# Daniel Jones told these vowels from the long ones by the length mark alone. Each pattern leaves
# out the diphthongs, and the weak vowels of "happy" and "radio".
_SHORT_VOWELS = {
    "ɪ": r"(?<![aeɔoəɑɛʌ])i(?=[^\W\d_ːaeouæɑɒɔɪ]|[ˈˌ'])",
    "ʊ": r"(?<![aoəɑ])u(?=[^\W\d_ːaeiouæɑɒɔɪ]|[ˈˌ'])",
    "ɒ": r"ɔ(?![ː:iɪə])",
}


@lru_cache(maxsize=50_000)
def _familiarity(word: str) -> float:
    """CMU alone counts for little, since it lists surnames from many languages."""
    small = plain_letters(word).lower().replace("’", "'")
    if not re.fullmatch("[a-z][a-z'-]*", small):
        return 0.0
    forms = [small]
    if in_cmu(small):
        forms += [small.capitalize()] * word.istitle() + [stem for stem, _ in stems(small)]
    if small in ("a", "i") or any(in_misaki(form, "gb") or in_misaki(form, "us") for form in forms):
        return 1.0 if word.replace("’", "'").isascii() else 0.5
    return 0.3 * in_cmu(small)


def _reading_as(word: str, part: str, accent: AccentCode) -> Pronunciation:
    readings = readings_of(word.lower(), accent)
    return next((each.pronunciation for each in readings if part in each.kinds), ())


def _with_short_vowels(ipa: str) -> str:
    """A plain letter is left alone where the short vowel's own symbol is also in use."""
    for short, plain in _SHORT_VOWELS.items():
        if not re.search(f"(?<![aeɔoə]){short}", ipa):
            ipa = re.sub(plain, short, ipa)
    return ipa


LIST_CONVENTIONS = ListConventions(
    familiarity=_familiarity,
    names=frozenset(_NAMES.split()),
    parts_of_speech={label: part for part, labels in _LABELS.items() for label in labels.split()},
    reading_as=_reading_as,
    with_short_vowels=_with_short_vowels,
)
