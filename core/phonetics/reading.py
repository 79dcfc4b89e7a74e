"""Text to words, syllables and phones."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from core.phonetics.allophones import in_context, unround_r_against_w, with_syllabic_consonants
from core.phonetics.choice import choose_readings
from core.phonetics.connected import linked, weak_form
from core.phonetics.inventory import VOWELS
from core.phonetics.letters import align_letters
from core.phonetics.lexicon import Entry
from core.phonetics.notation import write_ipa
from core.phonetics.scripts import refuse_other_scripts
from core.phonetics.syllables import syllabify
from core.phonetics.tokens import Token, tokenise
from core.phonetics.words import Accent, Pronunciation, Word
from core.runtime.errors import InputError

LONGEST_TEXT = 10_000


def read_text(
    text: str, accent: Accent = "us", chosen: Mapping[tuple[int, str], Pronunciation] | None = None
) -> tuple[Word, ...]:
    """`chosen` gives the sounds of particular words, by their number and text."""
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"The text has {len(text):,} characters and the limit is {LONGEST_TEXT:,}; "
            "split it into shorter items."
        )
    refuse_other_scripts(text)
    tokens = tokenise(text, accent)
    if not tokens:
        raise InputError(
            f"There is nothing to say in “{' '.join(text.split())[:40]}”; type a word, a sentence "
            "or IPA such as /θɪŋk/."
        )
    entries = choose_readings(tokens, accent)
    fixed = [(chosen or {}).get((index, token.text), ()) for index, token in enumerate(tokens)]
    words: list[Word] = []
    for phrase in _phrases(tokens):
        words += _say_phrase(tokens[phrase], entries[phrase], fixed[phrase], accent)
    return unround_r_against_w(words)


def _phrases(tokens: list[Token]) -> Iterator[slice]:
    start = 0
    for end, token in enumerate(tokens, 1):
        if token.pause or end == len(tokens):
            yield slice(start, end)
            start = end


def _say_phrase(
    tokens: list[Token], entries: list[Entry], fixed: list[Pronunciation], accent: Accent
) -> list[Word]:
    texts = [token.text for token in tokens]
    said = [own or entry.readings[0] for own, entry in zip(fixed, entries, strict=True)]
    strong = said[-1]
    for index, entry in enumerate(entries):
        vowel_next = any(after[0].symbol in VOWELS for after in said[index + 1 : index + 2])
        if not (fixed[index] or entry.strong):
            said[index] = weak_form(texts, index, vowel_next, accent) or said[index]
    if not any(segment.stress for word in said for segment in word):
        said[-1] = strong  # every phrase has a stress: "for you"
    words = []
    for token, entry, own, sounds, after in zip(
        tokens, entries, fixed, said, [*said[1:], ()], strict=True
    ):
        exact = bool(own or token.sounds)
        word = _word(token, linked(sounds, token.text, after, accent), exact, accent)
        offered = (
            write_ipa(_word(token, each, bool(token.sounds), accent).phones, accent)
            for each in entry.readings
            if each != sounds
        )
        others = tuple(
            ipa for ipa in dict.fromkeys(offered) if ipa != write_ipa(word.phones, accent)
        )
        words.append(replace(word, guessed=entry.guessed and not own, others=others))
    return in_context(words, accent)


def _word(token: Token, said: Pronunciation, exact: bool, accent: Accent) -> Word:
    phones = syllabify(said if exact else with_syllabic_consonants(said, accent))
    if not token.sounds:
        spans = align_letters(token.text, tuple(phone.symbol for phone in phones))
        phones = tuple(replace(p, letters=span) for p, span in zip(phones, spans, strict=True))
    return Word(token.text, phones, pause=token.pause, typed=bool(token.sounds))
