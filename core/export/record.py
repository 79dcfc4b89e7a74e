"""The record, in a folder, of which files there an export made.

It holds only checksums, keyed by the maker: a lesson's id, or a name for exports with no lesson.
So it shows no text or path, and can be moved with its folder. It is only ever asked about a file
that was found in the folder, and an entry cannot be made without the maker and that file's bytes.
"""

import hashlib
import hmac
import unicodedata
from contextlib import suppress
from pathlib import Path

import msgspec

from core.media.limits import read_file
from core.runtime.errors import InputError

RECORD_NAME = ".tonguetip-exports"


class ExportRecord:
    """Names are relative to the folder. A damaged record counts as an empty one."""

    def __init__(self, folder: Path, maker: str) -> None:
        self.path, self._folder, self._key = folder / RECORD_NAME, folder, maker.encode()
        # By the checksum of a file's name: the kind of export, and the checksum of its bytes.
        self._entries: dict[str, tuple[str, str]] = {}
        with suppress(OSError, InputError, ValueError, RecursionError, msgspec.MsgspecError):
            if self.path.is_file() and not self.path.is_symlink():
                encoded = read_file(self.path)
                self._entries = msgspec.json.decode(encoded, type=dict[str, tuple[str, str]])

    def kind_of(self, name: Path) -> str | None:
        return self._entries.get(self._name_checksum(name), (None,))[0]

    def is_unchanged(self, name: Path) -> bool:
        """Whether the maker wrote this file, and it still has the same bytes."""
        entry, path = self._entries.get(self._name_checksum(name)), self._folder / name
        with suppress(OSError):
            if entry and path.is_file() and not path.is_symlink():
                return entry[1] == self._checksum(path)
        return False

    def add(self, name: Path, kind: str, draft: Path) -> None:
        self._entries[self._name_checksum(name)] = kind, self._checksum(draft)

    def forget(self, name: Path) -> None:
        self._entries.pop(self._name_checksum(name), None)

    def encode(self) -> bytes:
        return msgspec.json.encode(self._entries)

    def _name_checksum(self, name: Path) -> str:
        # Some disks change a name's case or its Unicode form.
        plain = unicodedata.normalize("NFC", name.as_posix().casefold())
        return hmac.new(self._key, plain.encode(errors="replace"), "sha256").hexdigest()[:32]

    def _checksum(self, path: Path) -> str:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").digest()
        return hmac.new(self._key, digest, "sha256").hexdigest()[:32]
