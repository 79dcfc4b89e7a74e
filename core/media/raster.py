"""Decode picture files with Pillow."""

import io
import logging
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageOps

from core.media.limits import MAX_PIXELS, OverLimit, check_pixels
from core.media.picture import Picture, from_array
from core.media.signatures import HEIC_BRANDS, refuse_scan
from core.runtime.errors import InputError

# Pillow reads more formats, but EPS runs a program and the rest are little used or tested.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM", "AVIF")
PSD_SIGNATURE = b"8BPS"
# What decoders raise on a damaged file.
DECODER_ERRORS = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    LookupError,
    struct.error,
)

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
# A bad file is refused in one sentence, so the decoders' own warnings are silenced.
warnings.filterwarnings("ignore", module=r"PIL\.|psd_tools\.")
for library in ("PIL", "psd_tools"):
    logging.getLogger(library).addHandler(logging.NullHandler())


def decode_raster(data: bytes, name: str) -> Picture:
    with open_raster(data, name) as image:
        ImageOps.exif_transpose(image, in_place=True)
        return from_image(image)


@contextmanager
def open_raster(data: bytes, name: str) -> Iterator[Image.Image]:
    """Open a picture and check its size. Any decoder error becomes an `InputError`."""
    if data.startswith(PSD_SIGNATURE):
        with open_psd(data, name) as document:
            image = document.composite()
            image.format = "PSD"
            yield image
        return
    formats: tuple[str, ...] = FORMATS
    if data[4:12] in HEIC_BRANDS:
        import pi_heif

        pi_heif.register_heif_opener()
        formats += ("HEIF",)
    with _decoding(data, name), Image.open(io.BytesIO(data), formats=formats) as image:
        check_pixels(image.size, name)
        yield image


@contextmanager
def open_psd(data: bytes, name: str) -> Iterator[Any]:
    """Open a PSD with psd-tools, which unlike Pillow reads every depth."""
    from psd_tools import PSDImage

    with _decoding(data, name):
        document = PSDImage.open(io.BytesIO(data))
        check_pixels(document.size, name)
        for layer in document.descendants():
            check_pixels(layer.size, f"A layer of {name}")
        try:
            yield document
        except ImportError as error:  # psd-tools draws these only with a further package
            raise InputError(
                f"{name} has shape layers with strokes, which cannot be drawn; rasterise them."
            ) from error


@contextmanager
def _decoding(data: bytes, name: str) -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        limit = f"the limit of {MAX_PIXELS // 1_000_000} megapixels"
        raise OverLimit(f"{name} is over {limit}; save a smaller copy.") from error
    except Image.UnidentifiedImageError as error:
        refuse_scan(data, name)
        raise InputError(
            f"{name} is not a picture that can be read; save it as PNG, JPEG or SVG."
        ) from error
    except DECODER_ERRORS as error:
        raise InputError(f"{name} is damaged or cut off; save or copy it again.") from error


def from_image(image: Image.Image) -> Picture:
    if image.mode.startswith(("I", "F")):
        return _from_deep_grey(image)
    profile = image.info.get("icc_profile")
    if image.mode not in ("RGB", "L", "CMYK") or image.has_transparency_data:
        image = image.convert("RGBA")
    if profile and image.mode != "L":
        image = _to_srgb(image, profile)
    return from_array(np.asarray(image.convert("RGB") if image.mode == "CMYK" else image))


def _from_deep_grey(image: Image.Image) -> Picture:
    """Scale 16-bit or floating-point grey to 8 bits. Pillow's conversion would clip it at 255."""
    values = np.asarray(image, np.float32)
    full = 65535 if image.mode != "F" else 1
    picture = from_array(cv2.convertScaleAbs(values, alpha=255 / max(full, float(values.max()))))
    if "transparency" in image.info:
        picture[values == image.info["transparency"]] = 0
    return picture


def _to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """Apply a colour profile. Like viewers, ignore one that is broken or does not fit the mode."""
    from PIL import ImageCms

    mode = "RGB" if image.mode == "CMYK" else image.mode
    with suppress(ImageCms.PyCMSError):
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
    return image
