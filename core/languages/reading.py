"""Turn a text into words, syllables and phones, by the rules of its language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from core.languages.accent import AccentCode
from core.languages.notation import write_ipa
from core.languages.personal import personal_entries
from core.languages.registry import DEFAULT_ACCENT, language_of
from core.languages.tokens import Token, WordEntry
from core.phonetics.words import Phone, Pronunciation, Word
from core.runtime.errors import InputError

LONGEST_TEXT, LONGEST_WORD = 10_000, 100


def read_text(
    text: str,
    accent: AccentCode = DEFAULT_ACCENT,
    chosen: Mapping[tuple[int, str], Pronunciation] | None = None,
) -> tuple[Word, ...]:
    """The text's words, not yet timed.

    `chosen` overrides the sounds of particular words, given by their index and their text.
    """
    _refuse_too_long(text)
    language = language_of(accent)
    tokens = language.orthography.tokenise(text, accent)
    if not tokens:
        where = f" in “{' '.join(text.split())[:40]}”" if text.strip() else ""
        example = language.ipa.example_word
        raise InputError(f"There is nothing to say{where}; type a word, a sentence or /{example}/.")
    entries = language.orthography.pronounce(tokens, accent, personal_entries(accent))
    for index, token in enumerate(tokens):
        if own := (chosen or {}).get((index, token.text)):
            entries[index] = WordEntry((own, *entries[index].readings), strong=True, exact=True)
    words: list[Word] = []
    for phrase in _phrases(tokens):
        words += _read_phrase(tokens[phrase], entries[phrase], accent)
    return language.phonology.mark_contrasts(words)


def _refuse_too_long(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"The text has {len(text):,} characters and the limit is {LONGEST_TEXT:,}; "
            "split it into shorter items."
        )
    if run := re.search(rf"[\w'’.-]{{{LONGEST_WORD + 1}}}", re.sub(r"[._-]{3,}", " ", text)):
        raise InputError(
            f"“{run[0][:20]}…” is longer than {LONGEST_WORD} characters; "
            "put spaces between its words."
        )


def _phrases(tokens: list[Token]) -> Iterator[slice]:
    start = 0
    for end, token in enumerate(tokens, 1):
        if token.pause or end == len(tokens):
            yield slice(start, end)
            start = end


def _read_phrase(tokens: list[Token], entries: list[WordEntry], accent: AccentCode) -> list[Word]:
    phonology = language_of(accent).phonology
    pronunciations = phonology.connect_words(tokens, entries, accent)
    words = [_word(*each, accent) for each in zip(tokens, entries, pronunciations, strict=True)]
    return phonology.apply_allophones(words, accent)


def _word(token: Token, entry: WordEntry, pronunciation: Pronunciation, accent: AccentCode) -> Word:
    typed = bool(token.sounds)
    phones = _phones(pronunciation, "" if typed else token.text, typed or entry.exact, accent)
    unlinked = tuple(phone for phone in phones if "linking" not in phone.traits)
    offered = [_phones(each, "", typed, accent) for each in entry.readings[entry.exact :]]
    _, *others = dict.fromkeys(write_ipa(each, accent) for each in (unlinked, *offered))
    return Word(token.text, phones, entry.guessed, token.pause, typed, tuple(others))


@lru_cache(maxsize=4096)
def _phones(
    segments: Pronunciation, spelling: str, exact: bool, accent: AccentCode
) -> tuple[Phone, ...]:
    language = language_of(accent)
    reduced = segments if exact else language.phonology.reduce_word(segments, accent)
    phones = language.syllabify(reduced)
    if not spelling:
        return phones
    spans = language.orthography.align_letters(spelling, tuple(phone.symbol for phone in phones))
    return tuple(replace(phone, letters=span) for phone, span in zip(phones, spans, strict=True))
