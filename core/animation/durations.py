"""How long each sound lasts, and when within it a stop is released."""

from core.languages.language import Language
from core.phonetics.prosody import Timing
from core.phonetics.words import Phone, Word

_ALONE = 0.45  # the least seconds for a sound that can be held, when it is shown on its own


def durations(word: Word, ends_phrase: bool, timing: Timing, language: Language) -> list[float]:
    """Seconds for each of the word's phones: the language's, except that a lone sound is held."""
    lengths = language.prosody.durations(word, ends_phrase, timing)
    sound = word.phones[0].sound
    lone = len(word.phones) == 1 and ends_phrase and (word.typed or not sound.is_vowel)
    if lone and timing.context and not sound.is_stop:
        return [max(lengths[0], _ALONE)]
    return lengths


def release_time(phone: Phone) -> float:
    """When a stop's closure opens; its burst and aspiration fill the rest of the phone."""
    manner = phone.sound.manner
    if manner == "affricate":
        share = 0.45
    elif manner != "plosive" or phone.traits & {"unreleased", "flap", "glottal"}:
        share = 1.0
    else:
        share = 0.55 if "aspirated" in phone.traits else 0.8
    return phone.start + share * (phone.end - phone.start)
