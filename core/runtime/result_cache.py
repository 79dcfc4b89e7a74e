"""A bounded cache of finished work, kept on disk under a checksum of all that it was made from."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from core.runtime.cache import Loaded, drop_oldest, load_intact, store
from core.runtime.files import CannotWrite
from core.runtime.fingerprint import Fingerprints
from core.runtime.folders import cache_folder
from core.runtime.installation import installation_checksum

FOLDER_VARIABLE, OFF = "TONGUETIP_ITEM_CACHE", "off"
TOTAL_BYTES, LARGEST_BYTES = 500_000_000, 50_000_000
UNUSED_SECONDS = 30 * 24 * 3600
ENDING = ".cached"


@dataclass
class ResultCache:
    """It never raises: what cannot be read is missing, and what cannot be written is not kept."""

    folder: Path | None = None  # None: nothing is kept
    surroundings: bytes = b""  # a checksum of all that results depend on, besides their inputs
    _added: int = field(default=0, init=False)  # bytes since the last trim

    def key(self, inputs: object, fingerprints: Fingerprints | None = None) -> str:
        return (fingerprints or Fingerprints()).of((self.surroundings, inputs)).hex()

    def has(self, key: str) -> bool:
        """Only `read` finds out whether it is damaged."""
        return bool(self.folder and os.path.exists(self.folder / f"{key}{ENDING}"))  # noqa: PTH110

    def read(self, key: str, load: Callable[[Path], Loaded]) -> Loaded | None:
        return load_intact(self.folder / f"{key}{ENDING}", load) if self.folder else None

    def write(self, key: str, size: int, save: Callable[[Path], object]) -> None:
        """`save` writes about `size` bytes. The last of a disk's room is left to the user."""
        if not self.folder or size > LARGEST_BYTES:
            return
        with suppress(OSError, CannotWrite):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            if shutil.disk_usage(self.folder).free > TOTAL_BYTES:
                store(self.folder / f"{key}{ENDING}", save)
                self._added += size
        if self._added > LARGEST_BYTES:
            self.trim()

    def text_of(self, work: "partial[str]") -> str:
        """The result of a module's own function, which reads nothing but its arguments."""
        data = self.read(key := self.key(work), Path.read_bytes)
        if data is None:
            data = work().encode()
            self.write(key, len(data), partial(Path.write_bytes, data=data))
        return data.decode()

    def trim(self) -> None:
        self._added = 0
        if self.folder:
            drop_oldest(self.folder, ENDING, TOTAL_BYTES, UNUSED_SECONDS)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make this what `cache_in_use` returns on this thread."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)


_in_use: ContextVar[ResultCache | None] = ContextVar("result cache", default=None)


def cache_in_use() -> ResultCache | None:
    cache = _in_use.get()
    return cache if cache and cache.folder else None


def open_result_cache(surroundings: object) -> ResultCache:
    """The user's cache, for results that also depend on the installation and on `surroundings`."""
    named = os.environ.get(FOLDER_VARIABLE, "")
    if named.lower() != OFF:
        with suppress(OSError):
            checksum = Fingerprints().of((installation_checksum(), surroundings))
            return ResultCache(Path(named) if named else cache_folder() / "items", checksum)
    return ResultCache()
