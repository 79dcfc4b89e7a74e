"""How each sound is said among its neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from core.phonetics.inventory import SOUNDS, VOWELS, is_nucleus
from core.phonetics.words import Accent, Phone, Pronunciation, Segment, Trait, Word

_FRONT = frozenset(("i", "iː", "ɪ", "eɪ", "ɛ", "e", "æ", "ɪə", "eə", "j", "y"))
_ENDS_FRONT = _FRONT - {"ɪə", "eə"} | {"aɪ", "ɔɪ"}
_OPEN = VOWELS | {"ɹ"}
_SILENCE = Phone("", None, "", 0, -1)
_MARKS: dict[Trait, str] = {
    "dental": "\u032a", "fronted": "\u031f", "syllabic": "\u0329", "devoiced": "\u0325",
    "unreleased": "\u031a", "aspirated": "ʰ",
}  # fmt: skip


@dataclass(frozen=True)
class Setting:
    """A phone and what lies round it within one phrase. Beyond the phrase is silence."""

    accent: Accent
    before: Phone
    phone: Phone
    after: Phone
    first: bool  # in its word
    last: bool
    onset: bool  # it comes before the peak of its syllable

    @property
    def opens_syllable(self) -> bool:
        return self.first or self.before.syllable != self.phone.syllable


def _manner(phone: Phone) -> str:
    return SOUNDS[phone.symbol].manner if phone.symbol else ""


def _glottal(at: Setting) -> bool:
    """American "button", "mountain"."""
    before_n = at.after.symbol == "n" and "syllabic" in at.after.traits
    return at.accent == "us" and at.phone.symbol == "t" and before_n


def _flap(at: Setting) -> bool:
    """American "water", "bottle", "about it"; not "attack"."""
    if at.accent != "us" or at.phone.symbol not in ("t", "d") or at.before.symbol not in _OPEN:
        return False
    if "aspirated" in at.phone.traits:  # typed so
        return False
    if at.last:
        return not at.first and at.after.symbol in VOWELS
    weak = at.after.stress == 0 and is_nucleus(at.after) and at.after.symbol != "n"
    return weak and not at.first


def _aspirated(at: Setting) -> bool:
    """The t of "top", "today" and "attack"; not of "stop"."""
    released = at.after.symbol == "" or not SOUNDS[at.after.symbol].is_obstruent
    alone = at.first and at.last
    strong = at.opens_syllable and (at.first or at.phone.stress > 0)
    return at.phone.symbol in ("p", "t", "k") and (alone or (strong and released))


def _unreleased(at: Setting) -> bool:
    """The k of "act"."""
    stop_follows = _manner(at.after) in ("plosive", "affricate")
    return _manner(at.phone) == "plosive" and stop_follows and not (at.first and at.last)


def _dark(at: Setting) -> bool:
    """British l is clear before any vowel or /j/; American l is dark at a syllable's end."""
    if at.phone.symbol != "l" or (at.first and at.last):
        return False
    if at.accent == "gb":
        return at.after.symbol not in VOWELS | {"j"}
    return not at.onset


def _nasalised(at: Setting) -> bool:
    return at.phone.symbol in VOWELS and _manner(at.after) == "nasal" and not at.last


def _dental(at: Setting) -> bool:
    """The n of "tenth", the l of "health"."""
    return at.phone.symbol in ("n", "t", "d", "l") and at.after.symbol in ("θ", "ð")


def _fronted(at: Setting) -> bool:
    """A velar follows the vowel after it ("key") or, with none, the one before ("seek")."""
    if at.phone.symbol not in ("k", "ɡ", "ŋ"):
        return False
    if at.onset:
        return at.after.symbol in _FRONT
    return at.before.symbol in _ENDS_FRONT


def _devoiced(at: Setting) -> bool:
    """Voicing fades before a pause, though not in a sound shown on its own."""
    sound = SOUNDS[at.phone.symbol]
    return sound.voiced and sound.is_obstruent and at.after is _SILENCE and not at.first


_RULES: dict[Trait, Callable[[Setting], bool]] = {
    "glottal": _glottal, "flap": _flap, "aspirated": _aspirated, "unreleased": _unreleased,
    "dark": _dark, "nasalised": _nasalised, "dental": _dental, "fronted": _fronted,
    "devoiced": _devoiced,
}  # fmt: skip


def with_syllabic_consonants(segments: Pronunciation, accent: Accent) -> Pronunciation:
    """The tip stays on the ridge through "bottle", "button" and "tunnel", so no schwa is said."""
    symbols = ["", "", *(segment.symbol for segment in segments), "", ""]
    result = list(segments)
    for index in reversed(range(len(segments))):
        earlier, before, symbol, after, then = symbols[index : index + 5]
        if symbol != "ə" or then in VOWELS or not earlier:
            continue
        lateral = after == "l" and before in ("t", "d", "n")
        cluster = accent == "us" and (earlier, before) == ("n", "t")
        nasal = after == "n" and before in ("t", "d") and (earlier in _OPEN or cluster)
        if (lateral or nasal) and not segments[index + 1].opens:
            result[index : index + 2] = [Segment(after, traits=frozenset({"syllabic"}))]
    return tuple(result)


def in_context(phrase: list[Word], accent: Accent) -> list[Word]:
    """The words of one phrase, with the traits and narrow IPA of every phone."""
    line = [_SILENCE, *(phone for word in phrase for phone in word.phones), _SILENCE]
    said, place = [], 0
    for word in phrase:
        phones: list[Phone] = []
        for index, phone in enumerate(word.phones):
            later = word.phones[index + 1 :]
            onset = any(is_nucleus(p) and p.syllable == phone.syllable for p in later)
            before, _, after = line[place : place + 3]
            at = Setting(accent, before, phone, after, index == 0, not later, onset)
            phones.append(_with(phone, {trait for trait, rule in _RULES.items() if rule(at)}))
            place += 1
        _share_velar_place(phones)
        said.append(replace(word, phones=tuple(replace(p, ipa=_narrow(p)) for p in phones)))
    return said


def unround_r_against_w(words: list[Word]) -> tuple[Word, ...]:
    """Where a text sets "red" against "wed", rounded lips must belong to the w alone."""
    sounds = [" ".join(phone.symbol for phone in word.phones) for word in words]
    with_w = {each.replace("ɹ", "w") for each in sounds if "w" in each}
    return tuple(
        replace(
            w, phones=tuple(_with(p, {"unrounded"}) if p.symbol == "ɹ" else p for p in w.phones)
        )
        if "w" not in each and each.replace("ɹ", "w") in with_w
        else w
        for w, each in zip(words, sounds, strict=True)
    )


def _with(phone: Phone, traits: set[Trait]) -> Phone:
    return replace(phone, traits=phone.traits | traits) if traits else phone


def _share_velar_place(phones: list[Phone]) -> None:
    """One contact holds through the ŋk of "think"."""
    for index, (nasal, stop) in enumerate(pairwise(phones)):
        if nasal.symbol == "ŋ" and stop.symbol in ("k", "ɡ"):
            pair = phones[index : index + 2]
            if "fronted" in (stop if stop.syllable != nasal.syllable else nasal).traits:
                phones[index : index + 2] = [_with(phone, {"fronted"}) for phone in pair]
            else:
                phones[index : index + 2] = [
                    replace(p, traits=p.traits - {"fronted"}) for p in pair
                ]


def _narrow(phone: Phone) -> str:
    if "flap" in phone.traits:
        return "ɾ"
    if "glottal" in phone.traits:
        return "ʔ"
    letters = "ɫ" if "dark" in phone.traits else phone.symbol
    if phone.stress == 0 and letters in ("iː", "uː"):
        letters = letters[0]
    if "nasalised" in phone.traits:
        letters = f"{letters[0]}\u0303{letters[1:]}"
    return letters + "".join(mark for trait, mark in _MARKS.items() if trait in phone.traits)
