"""Copy a raster picture with only what decides how it looks. Compressed pixels are not touched."""

import re
import struct
import zlib

from PIL import ExifTags, Image

from core.lesson.metadata.psd import clean_psd
from core.media.picture import encode_png
from core.media.raster import decode_raster, open_raster

PNG_CHUNKS = {
    b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP", b"sBIT",
    b"acTL", b"fcTL", b"fdAT", b"IEND",
}  # fmt: skip
WEBP_CHUNKS = {b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP"}
WEBP_HAS_EXIF, WEBP_HAS_XMP = 0x08, 0x04
# Within a JPEG's scan, FF is followed by a stuffed 00 or by a restart marker.
JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
JPEG_END, JPEG_COMMENT, JPEG_APPLICATIONS = 0xD9, 0xFE, range(0xE0, 0xF0)
JPEG_COLOUR_SEGMENTS = (b"ICC_PROFILE\0", b"Adobe")
GIF_EXTENSION, GIF_IMAGE = b"!", b","
GIF_EXTENSIONS = (b"!\xf9", b"!\xff\x0bNETSCAPE2.0")  # a frame's delay, and looping
EXIF_PREFIX = b"Exif\0\0"


def clean_raster(data: bytes, name: str) -> tuple[bytes, str]:
    """The copy, and its ending if it is of another format than the file."""
    with open_raster(data, name) as image:
        match image.format:
            case "JPEG" | "MPO":
                return _clean_jpeg(data, _orientation(image)), ""
            case "PNG":
                return _clean_png(data, _orientation(image)), ""
            case "WEBP":
                return _clean_webp(data, _orientation(image)), ""
            case "GIF":
                return _clean_gif(data), ""
            case "PSD":
                return clean_psd(data, name), ""
    return encode_png(decode_raster(data, name)), ".png"


def _orientation(image: Image.Image) -> bytes:
    """EXIF that holds only the picture's orientation, or nothing if it is upright."""
    turn = image.getexif().get(ExifTags.Base.Orientation)
    if turn not in range(2, 9):
        return b""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = turn
    return exif.tobytes().removeprefix(EXIF_PREFIX)


def _clean_jpeg(data: bytes, exif: bytes) -> bytes:
    """What follows the end marker is dropped too: phones put videos and further photos there."""

    def segment(kind: int, body: bytes) -> bytes:
        return struct.pack(">BBH", 0xFF, kind, len(body) + 2) + body

    jfif, kept, at = b"", [], 2
    while marker := JPEG_MARKER.search(data, at):
        start, kind = marker.start(), marker[0][1]
        kept.append(data[at:start])
        if kind == JPEG_END:
            kept.append(marker[0])
            break
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        body = data[start + 4 : at]
        is_colour = kind in JPEG_APPLICATIONS and body.startswith(JPEG_COLOUR_SEGMENTS)
        if is_colour or kind not in (*JPEG_APPLICATIONS, JPEG_COMMENT):
            kept.append(data[start:at])
        elif body.startswith(b"JFIF\0"):
            jfif = segment(kind, body[:12] + b"\0\0")  # with no thumbnail
    else:
        kept.append(data[at:])
    return b"".join([data[:2], jfif, exif and segment(0xE1, EXIF_PREFIX + exif), *kept])


def _clean_png(data: bytes, exif: bytes) -> bytes:
    kept, at, kind = [data[:8]], 8, b""
    while at < len(data) and kind != b"IEND":
        kind, end = data[at + 4 : at + 8], at + 12 + int.from_bytes(data[at : at + 4])
        if kind in PNG_CHUNKS:
            kept.append(data[at:end])
        if kind == b"IHDR" and exif:
            chunk = b"eXIf" + exif
            kept.append(len(exif).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4))
        at = end
    return b"".join(kept)


def _clean_webp(data: bytes, exif: bytes) -> bytes:
    kept, at = bytearray(b"WEBP"), 12
    while at < min(len(data), 8 + int.from_bytes(data[4:8], "little")):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        end = at + 8 + size + size % 2
        if data[at : at + 4] in WEBP_CHUNKS:
            kept += data[at:end]
        at = end
    if kept[4:8] == b"VP8X":
        kept[12] &= ~(WEBP_HAS_EXIF | WEBP_HAS_XMP)
        if exif:
            kept[12] |= WEBP_HAS_EXIF
            kept += b"EXIF" + len(exif).to_bytes(4, "little") + exif + bytes(len(exif) % 2)
    return b"RIFF" + len(kept).to_bytes(4, "little") + kept


def _clean_gif(data: bytes) -> bytes:
    def palette_bytes(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0

    at = 13 + palette_bytes(data[10])
    kept = [data[:at]]
    while (kind := data[at : at + 1]) not in (b"", b";"):
        if kind not in (GIF_EXTENSION, GIF_IMAGE):  # padding, which readers skip
            at += 1
            continue
        start = at
        at += 2 if kind == GIF_EXTENSION else 11 + palette_bytes(data[at + 9])
        while at < len(data) and data[at]:
            at += 1 + data[at]
        at += 1
        if kind == GIF_IMAGE or data.startswith(GIF_EXTENSIONS, start):
            kept.append(data[start:at])
    return b"".join([*kept, kind])
