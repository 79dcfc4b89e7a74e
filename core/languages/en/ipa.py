"""Read English IPA as dictionaries print it and as people type it."""

import re
import unicodedata
from dataclasses import replace
from functools import cache

from core.languages.accent import AccentCode
from core.languages.en.inventory import SOUNDS, STRESSED_FORM, VOWELS
from core.languages.en.stress import with_main_stress
from core.languages.en.tables import read_table
from core.phonetics.words import Pronunciation, Segment, Trait
from core.runtime.errors import InputError

# Keyboard stand-ins and look-alikes from other alphabets, and then marks that are ignored.
_LOOK_ALIKES = str.maketrans("'’‘ʹ′´`ʼ,:꞉∶：ǝәεɡαƐφƷӕɵ·‧-‐‑–", "ˈˈˈˈˈˈˈˈˌːːːːəəɛɡɑɛɸʒæθ......")
_IGNORED = re.compile("[\u0361\u035c\u032f\u0306ˑ‿()↗↘\u200b-\u200d\u2060]")
_STRESS = {"ˈ": 1, "ˌ": 2}
_DIACRITICS: dict[str, Trait] = {
    "ʰ": "aspirated", "\u031a": "unreleased", "\u032c": "flap", "\u0329": "syllabic",
    "\u030d": "syllabic", "\u0303": "nasalised", "\u032a": "dental", "\u031f": "fronted",
    "\u0325": "devoiced", "\u030a": "devoiced", "ˠ": "dark",
}  # fmt: skip
_SYMBOLS_THAT_TAKE: dict[Trait, frozenset[str]] = {
    "aspirated": frozenset(("p", "t", "k", "tʃ")),
    "unreleased": frozenset("pbtdkɡ"),
    "flap": frozenset("td"),
    "syllabic": frozenset("lnmŋɹ"),
    "nasalised": VOWELS,
    "dental": frozenset("ntdl"),
    "fronted": frozenset("kɡŋ"),
    "devoiced": frozenset(s for s, sound in SOUNDS.items() if sound.voiced) - VOWELS,
    "dark": frozenset("l"),
}
_R_COLOURED = {"ə": "ɚ", "ɜː": "ɝ", "ɝ": "ɝ", "ɚ": "ɚ"}


def read_ipa(text: str, accent: AccentCode) -> Pronunciation:
    """Read one word as a person types it. It gets a main stress if none was marked."""
    word = text.strip().strip("/[]")
    # British dictionaries end a word in r to say that it links to a following vowel.
    if accent == "gb":
        word = re.sub(r"(?<=[əː:])r$|\(r\)$|ʳ$", "", word)
    segments = parse_ipa(word.replace("ʳ", "r"), accent)
    if not segments:
        raise InputError(f"“{text}” holds no sound; type IPA such as /θɪŋk/.")
    return (
        segments if any(segment.stress == 1 for segment in segments) else with_main_stress(segments)
    )


def parse_ipa(text: str, accent: AccentCode) -> Pronunciation:
    """Exactly the sounds and stresses that are written."""
    spellings, pattern = _spellings(accent)
    plain = _IGNORED.sub("", unicodedata.normalize("NFD", text.translate(_LOOK_ALIKES)))
    segments: list[Segment] = []
    stress, opens = 0, False
    for piece in pattern.findall(plain):
        if piece in spellings:
            for segment in spellings[piece]:
                if segment.symbol in VOWELS:
                    # Some dictionaries put the stress mark on the vowel, not on its syllable.
                    opens = opens and not (stress and segments)
                    segment, stress = replace(segment, stress=stress), 0
                segments.append(replace(segment, opens=opens and bool(segments)))
                opens = False
        elif piece in _STRESS or piece == ".":
            stress, opens = _STRESS.get(piece, stress), True
        elif segments and segments[-1].symbol in _SYMBOLS_THAT_TAKE.get(
            _DIACRITICS.get(piece, "linking"), ()
        ):
            segments[-1] = replace(segments[-1], traits=segments[-1].traits | {_DIACRITICS[piece]})
        elif not (piece == "ː" and segments):
            raise _unknown_symbol_error(piece, segments, text)
    if accent == "us":
        segments = _colour_with_r(segments)
    return tuple(_normalised(segments, index) for index in range(len(segments)))


@cache
def _spellings(accent: AccentCode) -> tuple[dict[str, Pronunciation], re.Pattern[str]]:
    written = {symbol: symbol for symbol in SOUNDS}
    written |= {row["written"]: row[accent] for row in read_table("ipa_spellings")}
    spellings = {
        unicodedata.normalize("NFD", key): tuple(map(Segment, meant.split()))
        for key, meant in written.items()
    }
    spellings["ɾ"] = (Segment("t", traits=frozenset({"flap"})),)
    spellings["ɫ"] = (Segment("l", traits=frozenset({"dark"})),)
    # "ɔːɪ" of "drawing" and "uːɪ" are two vowels: the longest spelling wins.
    longest_first = sorted(spellings, key=len, reverse=True)
    return spellings, re.compile("|".join(longest_first) + "|[a-z][\u0300-\u036f]*|.", re.DOTALL)


def _colour_with_r(segments: list[Segment]) -> list[Segment]:
    """American /ər/ and /ɜːr/ are each one sound, unless the r opens a stressed syllable."""
    merged: list[Segment] = []
    for segment, following in zip(segments, [*segments[1:], None], strict=False):
        last = merged[-1] if merged else None
        onset = segment.opens or bool(following and following.stress)
        if last and segment.symbol == "ɹ" and last.symbol in _R_COLOURED:  # noqa: SIM102
            if last.symbol == "ɜː" or (last.symbol == "ə" and not onset):
                merged[-1] = replace(last, symbol=_R_COLOURED[last.symbol])
                continue
        merged.append(segment)
    return merged


def _normalised(segments: list[Segment], index: int) -> Segment:
    """The segment at `index`, with a stressed schwa as /ʌ/ and the l of /ˈbɒtl/ as a syllable."""
    segment = segments[index]
    if segment.stress and segment.symbol in STRESSED_FORM:
        return replace(segment, symbol=STRESSED_FORM[segment.symbol])
    if segment.symbol in ("l", "n", "m") and any(s.symbol in VOWELS for s in segments[:index]):
        before = SOUNDS[segments[index - 1].symbol]
        after = segments[index + 1] if index + 1 < len(segments) else None
        closed = after is None or after.opens or after.symbol not in VOWELS | {"j", "w"}
        syllable_follows = after is not None and after.symbol == "l" and index + 2 == len(segments)
        weaker = before.is_obstruent or (segment.symbol == "l" and before.manner == "nasal")
        if weaker and closed and not syllable_follows:
            return replace(segment, traits=segment.traits | {"syllabic"})
    return segment


def _unknown_symbol_error(piece: str, before: list[Segment], text: str) -> InputError:
    if before and unicodedata.category(piece[0]) in ("Mn", "Lm"):
        piece = before[-1].symbol + piece
    piece = unicodedata.normalize("NFC", piece)
    advice = (
        "write ARPAbet in braces, as in {TH IH1 NG K}, or IPA in small letters"
        if piece.isupper()
        else "use the IPA of an English learner's dictionary or one of the learners' errors"
    )
    return InputError(f"There is no clip for “{piece}” in /{text}/; {advice}.")
