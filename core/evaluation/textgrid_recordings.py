"""Finds recordings whose words and phones are labelled in a TextGrid of the same name."""

from pathlib import Path

from core.runtime.errors import InputError

_AUDIO_SUFFIXES = (".flac", ".wav", ".mp3", ".m4a", ".ogg")


def find_textgrid_recordings(data: Path) -> list[Path]:
    """Searches `data` and all of its subfolders."""
    sounds = (path for path in sorted(data.rglob("*")) if path.suffix.lower() in _AUDIO_SUFFIXES)
    if recordings := [path for path in sounds if path.with_suffix(".TextGrid").is_file()]:
        return recordings
    raise InputError(f"{data} holds no recording with a TextGrid of the same name; add some.")
