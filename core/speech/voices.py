"""The voices on offer: Piper models, fetched from huggingface.co when first used."""

import os
from dataclasses import dataclass

from core.phonetics.words import Accent
from core.runtime.downloads import Download
from core.runtime.errors import InputError

HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")


@dataclass(frozen=True)
class Voice:
    name: str
    accent: Accent
    description: str
    model: Download
    settings: Download

    @property
    def downloaded(self) -> bool:
        return self.model.fetched and self.settings.fetched


def _piper(
    key: str, accent: Accent, description: str, model: tuple[int, str], settings: tuple[int, str]
) -> Voice:
    """`model` and `settings` are each file's size and SHA-256."""
    locale, name, quality = key.split("-")
    folder = f"{HUB}/rhasspy/piper-voices/resolve/main/en/{locale}/{name}/{quality}"
    files = (
        Download(f"{folder}/{key}{ending}", sha256, size, f"voices/{key}{ending}")
        for ending, (size, sha256) in ((".onnx", model), (".onnx.json", settings))
    )
    return Voice(name, accent, description, *files)


# The first voice of an accent is its default.
VOICES = {
    voice.name: voice
    for voice in (
        _piper(
            "en_US-john-medium",
            "us",
            "American man",
            (63531379, "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988"),
            (4965, "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a"),
        ),
        _piper(
            "en_US-ljspeech-medium",
            "us",
            "American woman",
            (63531379, "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"),
            (4972, "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860"),
        ),
        _piper(
            "en_GB-cori-high",
            "gb",
            "British woman",
            (114219352, "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903"),
            (4963, "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec"),
        ),
    )
}


def voices_for(accent: Accent) -> tuple[str, ...]:
    """The names of the accent's voices, its default first."""
    return tuple(name for name, voice in VOICES.items() if voice.accent == accent)


def choose_voice(name: str | None, accent: Accent) -> Voice:
    """The voice of that name, or without one the accent's default."""
    names = voices_for(accent)
    name = (name or names[0]).casefold()
    if name in names:
        return VOICES[name]
    cause = f"does not speak the accent {accent}" if name in VOICES else "does not exist"
    raise InputError(f'The voice "{name}" {cause}; choose {", ".join(names)} or none.')
