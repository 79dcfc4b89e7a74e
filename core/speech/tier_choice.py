"""Decide which tiers of a TextGrid hold the words and the phones, and in which alphabet.

Tiers are known by what they hold. Their names count only where that leaves a choice.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

from core.languages.accent import AccentCode
from core.languages.language import LabelAlphabet
from core.languages.registry import language_of
from core.phonetics.words import Pronunciation
from core.runtime.errors import InputError
from core.speech import labels
from core.speech.textgrid_file import Interval, Tier

PHONE_NAME = re.compile("phon|phn|seg|ipa", re.IGNORECASE)
WORD_NAME = re.compile("word|wrd|ort", re.IGNORECASE)
SAMPLE = 60  # words that are looked up to judge a tier
MOST = 0.5  # the share of its labels from which a tier counts as being of one kind
LEAST_FIT = 0.6  # of a tier of phones
NO_TIER = Tier("", [])


@dataclass(frozen=True, eq=False)
class TierChoice:
    words: Tier
    phones: Tier
    alphabet: LabelAlphabet
    marks_stress: bool  # some phone is labelled as stressed
    doubt: str  # says what was taken, if another choice was likely too


@dataclass(frozen=True, eq=False)
class _Reading:
    """A tier of phones, read in one alphabet, with the tier of words that it may belong to."""

    phones: Tier
    words: Tier
    alphabet: LabelAlphabet
    symbols: list[list[str]]  # of each word
    marks_stress: bool
    fit: float  # the share of labels that are one sound each; several sounds count a little
    agreement: float  # from 0 to 1: how like the dictionary's the words' sounds are


def choose_tiers(tiers: Sequence[Tier], accent: AccentCode) -> TierChoice:
    """The first speaker's words and phones. Either may be `NO_TIER`."""
    spoken = [Tier(tier.name, labels.without_silence(tier.intervals)) for tier in tiers]
    phone_tiers = [tier for tier in spoken if _holds_phones(tier, spoken, accent)]
    texts = [
        Tier(t.name, labels.as_words(t.intervals, accent)) for t in spoken if t not in phone_tiers
    ]
    texts = [tier for tier in texts if tier.intervals]
    texts.sort(key=lambda tier: (_known(tier, accent) < MOST, not WORD_NAME.search(tier.name)))
    if not phone_tiers:
        words = texts[0] if texts else NO_TIER
        others = [t for t in texts if _is_prose(t, accent) and _letters(t) != _letters(words)]
        doubt = _name_choice(words, NO_TIER, "", others) if others else ""
        return TierChoice(words, NO_TIER, labels.label_alphabets(accent)[0], False, doubt)

    rankings = [_ranked(tier, _words_for(tier, texts, accent), accent) for tier in phone_tiers]
    best, *rest = max(rankings, key=lambda ranking: _plausibility(ranking[0], accent))
    others = [tier for tier in phone_tiers if tier is not best.phones] + [
        tier
        for tier in texts
        if _is_prose(tier, accent)
        and max(_share_within(tier, best.words), _share_within(tier, best.phones)) < MOST
    ]
    tied = any(
        (each.fit, each.agreement) == (best.fit, best.agreement) and each.symbols != best.symbols
        for each in rest
    )
    unlike = best.words is not NO_TIER and best.agreement < MOST and _known(best.words, accent)
    unsure = others or tied or (unlike and not PHONE_NAME.search(best.phones.name))
    doubt = _name_choice(best.words, best.phones, best.alphabet.name, others) if unsure else ""
    return TierChoice(best.words, best.phones, best.alphabet, best.marks_stress, doubt)


def _holds_phones(tier: Tier, tiers: Sequence[Tier], accent: AccentCode) -> bool:
    """Labels such as "I", "ah" and "/s/" are words if a tier of phones divides them."""
    if not any(character.isalpha() or character in "{@" for character in _text(tier)):
        return False
    named_words, named_phones = WORD_NAME.search(tier.name), PHONE_NAME.search(tier.name)
    others = [other for other in tiers if other is not tier and other.intervals]
    size, known = len(tier.intervals), _known(tier, accent)
    if named_words or known == 1:
        divided = any(
            len(other.intervals) >= size + (not named_words and _known(other, accent) == 1)
            and _share_within(other, tier) > MOST
            and _fit(other, accent) > LEAST_FIT
            for other in others
        )
        if not named_phones and (divided or (known == 1 and size < 3 and not others)):
            return False
    return bool(named_phones and known < MOST) or _fit(tier, accent) > LEAST_FIT


def _fit(tier: Tier, accent: AccentCode) -> float:
    return _ranked(tier, NO_TIER, accent)[0].fit


def _words_for(phones: Tier, texts: Sequence[Tier], accent: AccentCode) -> Tier:
    """Of the tiers that are said at the same time, the one that the phones spell best."""
    together = [
        tier
        for tier in texts
        if max(_share_within(phones, tier), _share_within(tier, phones)) >= MOST
        and (WORD_NAME.search(tier.name) or _is_prose(tier, accent) or _is_spelled(tier))
    ]
    return max(together, key=lambda t: _ranked(phones, t, accent)[0].agreement, default=NO_TIER)


def _plausibility(reading: _Reading, accent: AccentCode) -> tuple[bool, ...]:
    """Coarse, so that of several speakers the first is taken."""
    sounds = language_of(accent).sounds
    has_vowel = any(sounds[symbol].is_vowel for word in reading.symbols for symbol in word)
    return reading.agreement >= MOST, has_vowel, reading.fit > LEAST_FIT


def _ranked(phones: Tier, words: Tier, accent: AccentCode) -> list[_Reading]:
    """The tier as each alphabet reads it, the best first."""
    groups = labels.phones_by_word(words.intervals, phones.intervals, accent)
    pairs = [labels.with_following(own) for _, own in groups]
    distinct = {pair for word in pairs for pair in word}
    known = [labels.dictionary_readings(word.label, accent) for word, _ in groups[:SAMPLE]]
    readings = []
    for alphabet in labels.label_alphabets(accent):
        read: dict[tuple[str, str], Pronunciation] = {}
        for pair in distinct:
            with suppress(InputError):
                read[pair] = alphabet.parse(*pair, accent)
        symbols = [[s.symbol for pair in word for s in read.get(pair, ())] for word in pairs]
        fits = {pair: _label_fit(sounds, accent) for pair, sounds in read.items()}
        fit = _mean(fits.get(pair, 0) for word in pairs for pair in word)
        agreement = _mean(
            max(SequenceMatcher(None, own, [s.symbol for s in each]).ratio() for each in entries)
            if entries
            else 0
            for own, entries in zip(symbols, known, strict=False)
            if own
        )
        stressed = any(sound.stress for sounds in read.values() for sound in sounds)
        readings.append(_Reading(phones, words, alphabet, symbols, stressed, fit, agreement))
    return sorted(readings, key=lambda reading: (-reading.fit, -reading.agreement))


def _label_fit(sounds: Pronunciation, accent: AccentCode) -> float:
    """How well a reading suits a tier of phones. A foreign sound may be another alphabet's code."""
    language = language_of(accent)
    is_foreign = any(language.sounds[sound.symbol].composed for sound in sounds)
    return 0.1 if len(sounds) > 1 or (is_foreign and language.label_alphabets) else 1


def _known(tier: Tier, accent: AccentCode) -> float:
    """The share of the labels that are each one word of the dictionary."""
    sample = labels.as_words(tier.intervals[:SAMPLE], accent)
    return _mean(bool(labels.dictionary_readings(each.label, accent)) for each in sample)


def _is_prose(tier: Tier, accent: AccentCode) -> bool:
    """Whether the tier has words or sentences, and not tones, numbers or another language."""
    words = _text(tier).split()[:SAMPLE]
    return _mean(bool(labels.dictionary_readings(word, accent)) for word in words) >= MOST


def _is_spelled(tier: Tier) -> bool:
    """Whether the labels look like words, as names and nonsense words do."""
    return _mean(len(each.label) > 1 and each.label.isalpha() for each in tier.intervals) >= MOST


def _share_within(tier: Tier, other: Tier) -> float:
    """The share of a tier's labels that lie in labelled intervals of another."""

    def within(interval: Interval) -> bool:
        middle = (interval.start + interval.end) / 2
        return any(start <= middle < end for start, end, _ in other.intervals)

    return _mean(map(within, tier.intervals[:: 1 + len(tier.intervals) // SAMPLE]))


def _name_choice(words: Tier, phones: Tier, alphabet: str, others: Sequence[Tier]) -> str:
    taken = [f"words come from the tier “{words.name}”"] * (words is not NO_TIER)
    taken += [f"phones come from the tier “{phones.name}”, read as {alphabet}"] * bool(alphabet)
    sentence = f"{' and its '.join(taken)}."
    if not others:
        return f"Its {sentence}"
    names = ", ".join(f"“{tier.name}”" for tier in others)
    return f"Its {sentence} Not used: {names}. To show those, save them in a TextGrid of their own."


def _text(tier: Tier) -> str:
    return " ".join(each.label for each in tier.intervals)


def _letters(tier: Tier) -> list[str]:
    return [character for character in _text(tier).casefold() if character.isalpha()]


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0.0
