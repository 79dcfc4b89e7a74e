"""Fetch a file once, check it, and keep it in the user's cache."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.runtime.files import atomic_write
from core.runtime.folders import cache_folder
from core.runtime.progress import QUIET, Progress

TIMEOUT = 20  # seconds of silence from the server
BLOCK_BYTES = 1 << 18


class Offline(Exception):
    """A download failed, for the reason in the message. Work that can do without it goes on."""


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str
    size: int
    name: str  # its path under the cache folder

    @property
    def path(self) -> Path:
        return cache_folder() / self.name

    @property
    def is_cached(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size == self.size


def fetch(download: Download, progress: Progress = QUIET) -> Path:
    """Return the file's path in the cache, downloading it first if need be.

    Only a complete file with the right checksum is put in the cache.
    """
    if download.is_cached:
        return download.path
    task = f"Downloading {download.path.name} ({download.size / 1e6:.0f} MB, once)"
    checksum = hashlib.sha256()
    with atomic_write(download.path) as temporary, temporary.open("wb") as file:
        for block in _blocks(download):
            checksum.update(block)
            file.write(block)
            if file.tell() > download.size:
                break
            progress.report(task, file.tell() / download.size)
        if file.tell() < download.size:
            raise _failure(download, "it broke off part way")
        if checksum.hexdigest() != download.sha256:
            raise _failure(download, "what arrived is not the expected file")
    return download.path


def _blocks(download: Download) -> Iterator[bytes]:
    import http.client
    import ssl
    import urllib.request

    import truststore

    # Use the system's certificates, because Python from python.org has none on macOS.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with urllib.request.urlopen(download.url, timeout=TIMEOUT, context=context) as response:
            while block := response.read(BLOCK_BYTES):
                yield block
    except (OSError, http.client.HTTPException) as error:
        raise _failure(download, getattr(error, "reason", error)) from error


def _failure(download: Download, cause: object) -> Offline:
    return Offline(
        f"Cannot download {download.url} ({cause}); check the network connection and try again."
    )
