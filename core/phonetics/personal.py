"""The user's own pronunciations, which come before every dictionary's."""

import json
import unicodedata
from pathlib import Path

from core.phonetics.notation import write_ipa
from core.phonetics.syllables import syllabify
from core.phonetics.transcriptions import read_sounds
from core.phonetics.words import Accent
from core.runtime.errors import InputError
from core.runtime.files import replacing
from core.runtime.folders import data_folder


def personal_entries(accent: Accent) -> dict[str, str]:
    """IPA by word, in small letters."""
    path = _file(accent)
    try:
        entries = json.loads(path.read_bytes())
        return {personal_key(word): ipa.strip() for word, ipa in entries.items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(
            f"The personal dictionary {path} cannot be read ({error}); mend it or move it away."
        ) from error


def remember(word: str, sounds: str, accent: Accent) -> None:
    """`sounds` are IPA, or ARPAbet in braces."""
    key = personal_key(word)
    if not key.replace("'", "").replace("-", "").replace(".", "").isalpha():
        raise InputError(f"“{word}” is not one word; add each word by itself, in letters.")
    ipa = write_ipa(syllabify(read_sounds(sounds, accent)), accent)
    _save(personal_entries(accent) | {key: ipa}, accent)


def forget(word: str, accent: Accent) -> None:
    entries = personal_entries(accent)
    if entries.pop(personal_key(word), None) is not None:
        _save(entries, accent)


def personal_key(word: str) -> str:
    return unicodedata.normalize("NFC", word).strip().lower().replace("’", "'")


def _file(accent: Accent) -> Path:
    return data_folder() / f"dictionary-{accent}.json"


def _save(entries: dict[str, str], accent: Accent) -> None:
    with replacing(_file(accent)) as draft:
        text = json.dumps(entries, ensure_ascii=False, indent=2, sort_keys=True)
        draft.write_text(text, encoding="utf-8")
