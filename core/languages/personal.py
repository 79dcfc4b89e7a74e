"""The user's own pronunciations, which come before every dictionary's."""

import json
from pathlib import Path

from core.languages.accent import AccentCode
from core.languages.notation import write_ipa
from core.languages.registry import language_of
from core.languages.tokens import personal_key
from core.runtime.errors import InputError
from core.runtime.files import atomic_write
from core.runtime.folders import data_folder


def personal_entries(accent: AccentCode) -> dict[str, str]:
    """The accent's personal dictionary: IPA by word, with each word in small letters."""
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


def remember(word: str, sounds: str, accent: AccentCode) -> None:
    """Add or replace a word. `sounds` are IPA, or the language's phone alphabet in braces."""
    key = personal_key(word)
    if not key.replace("'", "").replace("-", "").replace(".", "").isalpha():
        raise InputError(f"“{word}” is not one word; add each word by itself, in letters.")
    language = language_of(accent)
    ipa = write_ipa(language.syllabify(language.ipa.read_word(sounds, accent)), accent)
    _save(personal_entries(accent) | {key: ipa}, accent)


def forget(word: str, accent: AccentCode) -> None:
    entries = personal_entries(accent)
    if entries.pop(personal_key(word), None) is not None:
        _save(entries, accent)


def _file(accent: AccentCode) -> Path:
    return data_folder() / f"dictionary-{accent}.json"


def _save(entries: dict[str, str], accent: AccentCode) -> None:
    with atomic_write(_file(accent)) as draft:
        text = json.dumps(entries, ensure_ascii=False, indent=2, sort_keys=True)
        draft.write_text(text, encoding="utf-8")
