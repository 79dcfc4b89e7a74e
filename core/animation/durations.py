"""How long each sound lasts: a base, times the paper's stress factor, times its context."""

from dataclasses import astuple, dataclass

from core.phonetics.inventory import SOUNDS, STRESSED_FORM, VOWELS, is_nucleus
from core.phonetics.words import Phone, Word
from core.runtime.errors import InputError

FACTOR_RANGE = (0.25, 4.0)
_FLAP = 0.024
_SYLLABIC = 0.135
_SHORTEST_SCHWA = 0.05
_ASPIRATION = 0.045
_ALONE = 0.45  # a sound that can be held, shown on its own
_BEFORE_VOICELESS, _BEFORE_VOICED = 0.78, 1.15
# A phrase slows in its last syllable. Its last weak vowel, open or closed by a consonant,
# is drawn out to these seconds, short of which a word on its own is hard to make out.
_FINAL_VOWEL, _FINAL_PLOSIVE, _FINAL_CONSONANT = 1.25, 1.3, 1.65
_LAST_WEAK_OPEN, _LAST_WEAK_CLOSED = 0.17, 0.095
_MOST_KEEPING_UP = 1.3  # how far the stressed vowel grows to stay the longer
_IN_CLUSTER = 0.85


@dataclass(frozen=True)
class Timing:
    """The paper's stress factors. Without `context` they alone multiply each sound's base."""

    stressed_vowel: float = 1.5
    unstressed_vowel: float = 0.67
    stressed_consonant: float = 1.1
    unstressed_consonant: float = 0.9
    context: bool = True

    def __post_init__(self) -> None:
        low, high = FACTOR_RANGE
        for factor in astuple(self)[:4]:
            if not low <= factor <= high:
                raise InputError(
                    f"A stress factor of {factor:g} is out of range; use {low:g} to {high:g}."
                )


def durations(word: Word, ends_phrase: bool, timing: Timing) -> list[float]:
    """Seconds for each of the word's phones."""
    lengths = []
    for index, phone in enumerate(word.phones):
        length = _base(phone) * _stress_factor(phone, timing)
        if timing.context and "flap" not in phone.traits:
            length *= _context_factor(word.phones, index, ends_phrase)
            length += _ASPIRATION * ("aspirated" in phone.traits)
        lengths.append(max(length, _SHORTEST_SCHWA) if phone.symbol in STRESSED_FORM else length)
    if timing.context and ends_phrase:
        _draw_out_weak_ending(word.phones, lengths, timing)
    sound = SOUNDS[word.phones[0].symbol]
    lone = len(word.phones) == 1 and ends_phrase and (word.typed or not sound.is_vowel)
    if lone and timing.context and not sound.is_stop:
        return [max(lengths[0], _ALONE)]
    return lengths


def release_time(phone: Phone) -> float:
    """When a stop's closure opens; its burst and aspiration fill the rest of the phone."""
    manner = SOUNDS[phone.symbol].manner
    if manner == "affricate":
        share = 0.45
    elif manner != "plosive" or phone.traits & {"unreleased", "flap", "glottal"}:
        share = 1.0
    else:
        share = 0.55 if "aspirated" in phone.traits else 0.8
    return phone.start + share * (phone.end - phone.start)


def _base(phone: Phone) -> float:
    if "flap" in phone.traits:
        return _FLAP
    return _SYLLABIC if "syllabic" in phone.traits else SOUNDS[phone.symbol].seconds


def _stress_factor(phone: Phone, timing: Timing) -> float:
    if is_nucleus(phone):
        return (timing.unstressed_vowel, timing.stressed_vowel, 1.0)[phone.stress]
    return (timing.unstressed_consonant, timing.stressed_consonant, 1.0)[phone.stress]


def _context_factor(phones: tuple[Phone, ...], index: int, ends_phrase: bool) -> float:
    phone = phones[index]
    final = ends_phrase and phone.syllable == phones[-1].syllable
    if is_nucleus(phone):
        return _coda_factor(phones, index) * (_FINAL_VOWEL if final else 1.0)
    neighbours = phones[max(index - 1, 0) : index] + phones[index + 1 : index + 2]
    factor = _IN_CLUSTER if any(not is_nucleus(other) for other in neighbours) else 1.0
    in_coda = not any(map(is_nucleus, phones[index:]))
    slowing = _FINAL_PLOSIVE if SOUNDS[phone.symbol].is_stop else _FINAL_CONSONANT
    return factor * (slowing if final and in_coda else 1.0)


def _draw_out_weak_ending(phones: tuple[Phone, ...], lengths: list[float], timing: Timing) -> None:
    """It stays shorter than the word's stressed vowel, so that the stress can still be seen."""
    peaks = [index for index, phone in enumerate(phones) if is_nucleus(phone)]
    if peaks and phones[peaks[-1]].stress == 0:
        wanted = _LAST_WEAK_OPEN if peaks[-1] == len(phones) - 1 else _LAST_WEAK_CLOSED
        wanted *= timing.unstressed_vowel / Timing.unstressed_vowel
        for index in peaks:
            if phones[index].stress == 1:
                lengths[index] *= min(max(wanted / 0.9 / lengths[index], 1.0), _MOST_KEEPING_UP)
                wanted = min(wanted, 0.9 * lengths[index])
        lengths[peaks[-1]] = max(lengths[peaks[-1]], wanted)


def _coda_factor(phones: tuple[Phone, ...], index: int) -> float:
    """ "Bat" is shorter than "bad", and "bent" than "bend". A stressed vowel is also closed by
    the consonant that starts a weak syllable: "rapid", "rabid"."""
    vowel = phones[index]
    for phone in phones[index + 1 :]:
        closes = phone.syllable == vowel.syllable or (vowel.stress and not phone.stress)
        if phone.symbol in VOWELS or "flap" in phone.traits or not closes:
            break
        if SOUNDS[phone.symbol].is_obstruent:
            return _BEFORE_VOICED if SOUNDS[phone.symbol].voiced else _BEFORE_VOICELESS
    return 1.0
