"""How long each sound lasts, and when within it a stop is released."""

from core.languages.language import Language
from core.phonetics.chart import length_factor
from core.phonetics.prosody import Timing
from core.phonetics.words import Phone, Word

_ALONE = 0.45  # the least seconds for a sound that can be held, when it is shown on its own
_STOP_ALONE = 0.24  # the same for a pulmonic stop of the chart, so that its closure can be seen
_NO_BURST = {"unreleased", "flap", "glottal", "nasally released", "laterally released"}


def durations(word: Word, ends_phrase: bool, timing: Timing, language: Language) -> list[float]:
    """Seconds for each of the word's phones: the language's, except that a lone sound is held."""
    lengths = language.prosody.durations(word, ends_phrase, timing)
    sound = word.phones[0].sound
    lone = len(word.phones) == 1 and ends_phrase and (word.typed or not sound.is_vowel)
    if not (lone and timing.context) or "flap" in sound.manner:
        return lengths
    if not sound.composed:
        return lengths if sound.is_stop else [max(lengths[0], _ALONE)]
    least = _STOP_ALONE if sound.is_stop and sound.airstream == "pulmonic" else _ALONE
    return [max(lengths[0], least * length_factor(sound))]


def release_time(phone: Phone) -> float:
    """When a stop's closure opens; its burst and aspiration fill the rest of the phone."""
    manner = phone.sound.manner
    if manner == "affricate":
        share = 0.45
    elif phone.sound.airstream != "pulmonic" and manner == "plosive":
        share = 0.7
    elif manner != "plosive" or (phone.traits | phone.sound.features) & _NO_BURST:
        share = 1.0
    else:
        share = 0.55 if "aspirated" in phone.traits or "breathy" in phone.sound.features else 0.8
    return phone.start + share * (phone.end - phone.start)
