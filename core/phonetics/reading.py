"""Text to words, syllables and phones."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from core.phonetics.allophones import in_context, unround_r_against_w, with_syllabic_consonants
from core.phonetics.choice import choose_readings
from core.phonetics.connected import linked, weak_form
from core.phonetics.letters import align_letters
from core.phonetics.lexicon import Entry
from core.phonetics.notation import write_ipa
from core.phonetics.scripts import refuse_other_scripts
from core.phonetics.syllables import syllabify
from core.phonetics.tokens import Token, tokenise
from core.phonetics.words import Accent, Phone, Pronunciation, Word
from core.runtime.errors import InputError

LONGEST_TEXT, LONGEST_WORD = 10_000, 100


def read_text(
    text: str, accent: Accent = "us", chosen: Mapping[tuple[int, str], Pronunciation] | None = None
) -> tuple[Word, ...]:
    """`chosen` gives the sounds of particular words, by their number and text."""
    _refuse_too_long(text)
    refuse_other_scripts(text)
    tokens = tokenise(text, accent)
    if not tokens:
        where = f" in “{' '.join(text.split())[:40]}”" if text.strip() else ""
        raise InputError(f"There is nothing to say{where}; type a word, a sentence or /θɪŋk/.")
    entries = choose_readings(tokens, accent)
    for index, token in enumerate(tokens):
        if own := (chosen or {}).get((index, token.text)):
            entries[index] = Entry((own, *entries[index].readings), strong=True, exact=True)
    words: list[Word] = []
    for phrase in _phrases(tokens):
        words += _say_phrase(tokens[phrase], entries[phrase], accent)
    return unround_r_against_w(words)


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


def _say_phrase(tokens: list[Token], entries: list[Entry], accent: Accent) -> list[Word]:
    texts = ["", *(token.text for token in tokens), ""]
    said = [*(entry.readings[0] for entry in entries), ()]
    for index, entry in enumerate(entries):
        before, word, after = texts[index : index + 3]
        weak = () if entry.strong else weak_form(before, word, after, said[index + 1], accent)
        said[index] = weak or said[index]
    if not any(segment.stress for word in said for segment in word):
        said[-2] = entries[-1].readings[0]  # every phrase has a stress: "for you"
    words = [
        _word(token, entry, linked(said[index], token.text, said[index + 1], accent), accent)
        for index, (token, entry) in enumerate(zip(tokens, entries, strict=True))
    ]
    return in_context(words, accent)


def _word(token: Token, entry: Entry, said: Pronunciation, accent: Accent) -> Word:
    typed = bool(token.sounds)
    phones = _phones(said, "" if typed else token.text, typed or entry.exact, accent)
    unlinked = tuple(phone for phone in phones if "linking" not in phone.traits)
    offered = [_phones(each, "", typed, accent) for each in entry.readings[entry.exact :]]
    _, *others = dict.fromkeys(write_ipa(each, accent) for each in (unlinked, *offered))
    return Word(token.text, phones, entry.guessed, token.pause, typed, tuple(others))


@lru_cache(maxsize=4096)
def _phones(said: Pronunciation, spelling: str, exact: bool, accent: Accent) -> tuple[Phone, ...]:
    phones = syllabify(said if exact else with_syllabic_consonants(said, accent))
    if not spelling:
        return phones
    spans = align_letters(spelling, tuple(phone.symbol for phone in phones))
    return tuple(replace(phone, letters=span) for phone, span in zip(phones, spans, strict=True))
