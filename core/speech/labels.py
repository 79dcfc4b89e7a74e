"""What a TextGrid's labels mean: rests, words, and phones in some alphabet."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from core.languages.accent import AccentCode
from core.languages.language import LabelAlphabet
from core.languages.registry import language_of
from core.phonetics.words import Pronunciation
from core.runtime.errors import InputError
from core.speech.textgrid_file import Interval
from core.speech.timed_labels import SHORTEST_GAP

_SILENCE = re.compile(r"!?(sil|sp|spn|nsn|pau)(_[bies])?|h#|<.*>|[#_.*-]*", re.IGNORECASE)
# These mark noise between words. Inside a word they are sounds: ? is SAMPA's glottal stop.
_NOISE_CODE = re.compile(r"lg|ns|cg|br|ls|epi|(voc)?noise|laugh|iver|\?+", re.IGNORECASE)
_BRACKETED = re.compile(r"\{[^{}]+\}|\[[^][]+\]|<[^<>]*>|(?<!\()\([^()]+\)(?!\))|\+[^+\s]+\+")
_IPA_LETTER = re.compile("[\u0250-\u02ff]")


def without_silence(intervals: Sequence[Interval]) -> list[Interval]:
    return [each for each in intervals if not _SILENCE.fullmatch(each.label)]


def as_words(intervals: Sequence[Interval], accent: AccentCode) -> list[Interval]:
    """The intervals that have something to say, without marks such as {LG} and [laughter]."""
    words = (each._replace(label=_without_marks(each.label, accent)) for each in intervals)
    return [word for word in words if any(map(str.isalnum, word.label))]


def phones_by_word(
    words: Sequence[Interval], phones: Sequence[Interval], accent: AccentCode
) -> list[tuple[Interval, list[Interval]]]:
    """Each word with its phones. A run of phones outside every word is a word with no label."""
    starts = [word.start for word in words]
    groups: list[tuple[Interval, list[Interval]]] = [(word, []) for word in words]
    for phone in phones:
        middle = (phone.start + phone.end) / 2
        place = bisect(starts, middle) - 1
        label = _without_marks(phone.label, accent)
        if not label:
            continue
        if place < 0 or middle >= words[place].end:
            if _NOISE_CODE.fullmatch(label):
                continue
            place = -1
            if len(groups) == len(words) or phone.start - groups[-1][1][-1].end > SHORTEST_GAP:
                groups.append((Interval(phone.start, phone.end, ""), []))
        bare = label[1:-1] if re.fullmatch(r"/.+/|\[.+\]", label) else label
        groups[place][1].append(phone._replace(label=bare))
    return sorted(groups, key=lambda group: group[0].start)


def label_alphabets(accent: AccentCode) -> tuple[LabelAlphabet, ...]:
    """The alphabets that a tier of phones may be in, the likeliest first."""
    language = language_of(accent)
    ipa = LabelAlphabet("IPA", lambda label, _, accent: language.ipa.parse(label, accent))
    return ipa, *language.label_alphabets


def with_following(phones: Sequence[Interval]) -> list[tuple[str, str]]:
    """Each label of a word with the next one, as an alphabet reads them."""
    labels = [phone.label for phone in phones]
    return list(zip_longest(labels, labels[1:], fillvalue=""))


@lru_cache(maxsize=4096)
def dictionary_readings(text: str, accent: AccentCode) -> tuple[Pronunciation, ...]:
    """The ways in which a dictionary says one word. There are none for anything else."""
    orthography = language_of(accent).orthography
    try:
        tokens = orthography.tokenise(text.lower(), accent) if len(text) < 50 else []
        if len(tokens) != 1 or tokens[0].sounds or not any(map(str.isalpha, text)):
            return ()
        (entry,) = orthography.pronounce(tokens, accent, {})
    except InputError:
        return ()
    return () if entry.guessed else entry.readings


def _without_marks(label: str, accent: AccentCode) -> str:
    def kept(mark: re.Match[str]) -> str:
        return mark[0] if _is_transcription(mark[0], accent) else ""

    return _BRACKETED.sub(kept, label).strip()


@lru_cache(maxsize=256)
def _is_transcription(text: str, accent: AccentCode) -> bool:
    """Whether brackets hold sounds, as in [θ] and {TH IH1 NG K}, and not a remark."""
    try:
        return bool(_IPA_LETTER.search(text)) or any(
            token.sounds for token in language_of(accent).orthography.tokenise(text, accent)
        )
    except InputError:
        return False
