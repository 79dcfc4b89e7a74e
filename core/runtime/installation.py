"""What is installed: the product's code and resources, Python and the libraries."""

import hashlib
import os
import platform
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from core import STARTED
from core.runtime.folders import RESOURCES

OWN_FOLDERS = (Path(__file__).parents[1], RESOURCES)


def installation_checksum() -> bytes:
    """Raises OSError if a file has changed since this process started, and so may not be in use."""
    found = (path.name for entry in sys.path for path in Path(entry).glob("*.dist-info"))
    libraries = sorted(set(found))  # each name holds a version
    checksum = hashlib.sha256(ascii((sys.version, platform.machine(), libraries)).encode())
    for name, path in _own_files():
        status = os.stat(path)  # noqa: PTH116
        checksum.update(os.fsencode(name) + _contents(path, status.st_mtime_ns))
        if any(STARTED < changed <= time.time() for changed in (status.st_mtime, status.st_ctime)):
            raise OSError(f"{path} has changed")
    return checksum.digest()


@cache
def _contents(path: str, modified: int) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


def _own_files() -> Iterator[tuple[str, str]]:
    """The name within the installation and the path of each file."""
    if hasattr(sys, "frozen"):  # an app's code, and that of its libraries, is in its program
        yield "program", sys.executable
    for top in map(str, OWN_FOLDERS):
        for folder, inner, names in os.walk(top):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for path in (f"{folder}/{name}" for name in sorted(names) if name[0] != "."):
                yield path.removeprefix(top), path
