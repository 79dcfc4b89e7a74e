"""Fetch a file once, check it, and keep it in the user's cache."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.runtime.files import replacing
from core.runtime.folders import cache_folder
from core.runtime.progress import QUIET, Progress

PATIENCE = 20  # seconds of silence from the server
BLOCK = 1 << 18


class Offline(Exception):
    """A download failed. Its one sentence says why; work that can do without the file goes on."""


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str
    size: int
    name: str  # its place under the cache folder

    @property
    def path(self) -> Path:
        return cache_folder() / self.name

    @property
    def fetched(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size == self.size


def fetch(download: Download, progress: Progress = QUIET) -> Path:
    """The file in the cache. Only a whole file with the right checksum ever gets there."""
    if download.fetched:
        return download.path
    task = f"Downloading {download.path.name} ({download.size / 1e6:.0f} MB, once)"
    checksum = hashlib.sha256()
    with replacing(download.path) as draft, draft.open("wb") as file:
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

    # The system's own certificates: Python from python.org has none on macOS.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with urllib.request.urlopen(download.url, timeout=PATIENCE, context=context) as response:
            while block := response.read(BLOCK):
                yield block
    except (OSError, http.client.HTTPException) as error:
        raise _failure(download, getattr(error, "reason", error)) from error


def _failure(download: Download, cause: object) -> Offline:
    return Offline(
        f"Cannot download {download.url} ({cause}); check the network connection and try again."
    )
