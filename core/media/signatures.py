"""Look at the first bytes of a file, which may be compressed with gzip."""

import zlib
from contextlib import suppress

from core.runtime.errors import InputError

GZIP = b"\x1f\x8b"
START_BYTES = 4096
TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")
# Where each medical format has its signature.
SCANS = {
    (128, b"DICM"): "DICOM",
    (344, b"n+1\0"): "NIfTI",
    (4, b"n+2\0"): "NIfTI",
}


def unpacked_start(data: bytes) -> bytes:
    if data.startswith(GZIP):
        with suppress(zlib.error):
            return zlib.decompressobj(wbits=31).decompress(data[:START_BYTES], START_BYTES)
    return data[:START_BYTES]


def scan_format(data: bytes) -> str:
    """The medical format that the file is in, or ""."""
    start = unpacked_start(data)
    found = (kind for (offset, mark), kind in SCANS.items() if start.startswith(mark, offset))
    return next(found, "")


def refuse_scan(data: bytes, name: str) -> None:
    if kind := scan_format(data):
        raise InputError(f"{name} is a {kind} scan, which can only be used as a clip.")
