"""The American model that comes with PocketSphinx, whose units are ARPAbet. Both accents use it."""

from collections.abc import Sequence

from core.languages.accent import AccentCode
from core.languages.en.arpabet import CODES, read_arpabet
from core.languages.en.british import to_british
from core.languages.language import AcousticModel
from core.phonetics.words import Phone, Pronunciation

# The model's nearest units to the sounds that ARPAbet lacks.
_NEAREST = {
    "ɒ": "AA", "ɪə": "IH AH", "eə": "EH AH", "ʊə": "UH AH",
    "s̪": "TH", "ɬ": "SH", "ɮ": "ZH", "ʋ": "W", "ʔ": "T", "x": "HH", "ɕ": "SH", "ɸ": "F", "β": "V",
    "ʂ": "SH", "y": "UW", "r": "R",
}  # fmt: skip


def _phone_language_model() -> str:
    from pocketsphinx import get_model_path

    return get_model_path("en-us/en-us-phone.lm.bin")


def _units_for(phone: Phone) -> list[str]:
    units = (
        CODES.get(phone.symbol) or _NEAREST.get(phone.symbol) or _unit_by_manner(phone)
    ).split()
    return ["AH", *units] if "syllabic" in phone.traits else units


def _unit_by_manner(phone: Phone) -> str:
    """A unit that is enough like a foreign sound to find when it is said."""
    sound = phone.sound
    if sound.is_obstruent:
        return (("SH", "ZH"), ("T", "D"))[sound.is_stop][sound.voiced]
    return "AH" if sound.is_vowel else "N" if sound.manner == "nasal" else "L"


def _read_units(units: Sequence[str], accent: AccentCode) -> Pronunciation:
    american = read_arpabet(" ".join(units))
    return to_british(american) if accent == "gb" else american


ACOUSTIC_MODEL = AcousticModel(
    decoder_settings=dict,  # this model is PocketSphinx's default, so it needs no settings
    phone_language_model=_phone_language_model,
    units_for=_units_for,
    read_units=_read_units,
    neutral_unit="AH",
)
