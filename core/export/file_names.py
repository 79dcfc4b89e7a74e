"""File names made from a pattern and a user's text."""

import re
import unicodedata
from collections.abc import Mapping

from core.runtime.errors import InputError

FIELD = re.compile(r"\{([^{}]*)\}")
LONGEST_BYTES = 120


class FileNamer:
    """Names are safe on every system, and differ even on a disk that ignores case."""

    def __init__(self, pattern: str, fields: tuple[str, ...]) -> None:
        for field in FIELD.findall(pattern):
            if field not in fields:
                known = ", ".join(f"{{{each}}}" for each in fields)
                raise InputError(f"The file-name pattern has {{{field}}}; use {known}.")
        self._pattern = re.sub(r"\.(mp4|gif|webm|png)\Z", "", pattern, flags=re.IGNORECASE)
        self._taken: set[str] = set()

    def name(self, values: Mapping[str, str]) -> str:
        from pathvalidate import sanitize_filename  # slow to import, and one film needs no name

        filled = FIELD.sub(lambda field: values[field.group(1)], self._pattern)
        plain = "".join(c for c in filled if unicodedata.category(c) not in ("Cc", "Cf"))
        safe = sanitize_filename(plain, " ", platform="universal", max_len=LONGEST_BYTES)
        stem = sanitize_filename(" ".join(safe.split()).strip(" .-")) or "item"
        name, copy = stem, 1
        while (key := unicodedata.normalize("NFC", name.casefold())) in self._taken:
            copy += 1
            name = f"{stem} ({copy})"
        self._taken.add(key)
        return name


def numbered(number: int, count: int) -> str:
    """The number is padded with zeros, so that the files sort in the lesson's order."""
    return str(number).zfill(max(2, len(str(count))))
