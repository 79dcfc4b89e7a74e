"""Fetch a file once, check it, and keep it in the user's cache."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from core.runtime.files import CannotWrite, move_into_place
from core.runtime.folders import cache_folder
from core.runtime.progress import QUIET, Progress

TIMEOUT = 20  # seconds of silence from the server
BLOCK_BYTES = 1 << 18
HUB_VARIABLE, DEFAULT_HUB = "HF_ENDPOINT", "https://huggingface.co"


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
    def part(self) -> Path:
        """Where the file is kept until all of it has arrived."""
        return cache_folder() / f"{self.name}.part"

    @property
    def is_cached(self) -> bool:
        """Whether a file of the right size is there. Only `fetch` checks what it holds."""
        return self.path.is_file() and self.path.stat().st_size == self.size


def hub_address() -> str:
    """The model hub, or the user's mirror of it."""
    address = os.environ.get(HUB_VARIABLE, "").strip(" \t\r\n\"'").rstrip("/") or DEFAULT_HUB
    return address if "://" in address else f"https://{address}"


def has_sha256(path: Path, sha256: str) -> bool:
    """Whether the file is there and has this checksum. It is read once while it is unchanged."""
    try:
        status = path.stat()
        return _remembered_sha256(path, status.st_size, status.st_mtime_ns) == sha256
    except OSError:
        return False


def fetch(download: Download, progress: Progress = QUIET) -> Path:
    """Return the file's path in the cache, downloading it first if it is missing or damaged.

    What has arrived is kept in a `.part` file, from which the next attempt goes on.
    """
    path = download.path
    if has_sha256(path, download.sha256):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(download, progress):
            if not has_sha256(path, download.sha256):  # another window may have fetched it
                _complete(download, progress)
                move_into_place(download.part, path)
                _remembered_sha256.cache_clear()
    except OSError as error:
        raise CannotWrite(path, error) from error
    return path


@cache
def _remembered_sha256(path: Path, size: int, modified: int) -> str:
    return _sha256(path)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _locked(download: Download, progress: Progress) -> Iterator[None]:
    """Wait for any other window or command that is fetching the same file."""
    from filelock import FileLock, Timeout

    lock = FileLock(f"{download.path}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            progress.report(f"Waiting for another download of {download.path.name}", 0)
    try:
        yield
    finally:
        lock.release()


def _complete(download: Download, progress: Progress) -> None:
    """Make the part the whole file. If an earlier part turns out to be damaged, start afresh."""
    part = download.part
    for _ in range(2 if part.exists() else 1):
        part.touch()
        while (before := part.stat().st_size) < download.size:
            failure = _failure(download, "it broke off part way")
            try:
                _append(download, progress)
            except Offline as error:
                failure = error
            if part.stat().st_size <= before:
                raise failure
        if _sha256(part) == download.sha256:
            return
        part.unlink()
    raise _failure(download, "what arrived is not the expected file")


def _append(download: Download, progress: Progress) -> None:
    task = f"Downloading {download.path.name} ({download.size / 1e6:.0f} MB, once)"
    with download.part.open("r+b") as file:
        for position, block in _blocks(download):
            file.seek(position)
            file.write(block)
            if file.tell() > download.size:
                break
            progress.report(task, file.tell() / download.size)


def _blocks(download: Download) -> Iterator[tuple[int, bytes]]:
    """Each missing block with its place in the file. A server that cannot resume sends them all."""
    import http.client
    import ssl
    import urllib.request

    import truststore

    # Use the system's certificates, because Python from python.org has none on macOS.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    url, start = download.url, download.part.stat().st_size
    try:
        request = urllib.request.Request(url, headers={"Range": f"bytes={start}-"} if start else {})
        with urllib.request.urlopen(request, timeout=TIMEOUT, context=context) as response:
            position = start if response.status == http.client.PARTIAL_CONTENT else 0
            # Unlike `read`, `read1` loses nothing that arrived before a time-out.
            while block := response.read1(BLOCK_BYTES):
                yield position, block
                position += len(block)
    except (OSError, ValueError, OverflowError, http.client.HTTPException) as error:
        # A mirror may hold only the main branch. The checksum decides whether its file will do.
        unpinned = re.sub("/resolve/[0-9a-f]{40}/", "/resolve/main/", url)
        if getattr(error, "code", None) != http.client.NOT_FOUND or unpinned == url:
            raise _failure(download, getattr(error, "reason", error)) from error
        yield from _blocks(replace(download, url=unpinned))


def _failure(download: Download, cause: object) -> Offline:
    mirror = "" if hub_address() == DEFAULT_HUB else f" and the address in {HUB_VARIABLE},"
    server = "/".join(download.url.split("/")[:3])
    return Offline(
        f"Cannot download {download.path.name} from {server} ({cause}); "
        f"check the network connection{mirror} and try again."
    )
