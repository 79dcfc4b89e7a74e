import io
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms

from core.media.picture import (
    as_qimage,
    blank,
    flatten,
    from_array,
    lay_over,
    size_of,
    to_rgba,
    write_png,
)
from core.media.picture_reading import decode_picture, read_picture
from core.runtime.errors import InputError

QUARTERS = np.array(
    [[(200, 40, 40), (40, 160, 60)], [(40, 60, 200), (240, 240, 240)]], np.uint8
).repeat(24, 0).repeat(32, 1)  # fmt: skip


def difference(picture, rgb=QUARTERS):
    return np.abs(picture.astype(int) - from_array(rgb)).mean()


def encode(image, form, **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("form", "mode"),
    [
        ("PNG", "RGB"), ("PNG", "RGBA"), ("PNG", "P"), ("GIF", "P"), ("BMP", "RGB"),
        ("JPEG", "RGB"), ("JPEG", "CMYK"), ("TIFF", "CMYK"), ("WEBP", "RGB"), ("AVIF", "RGB"),
    ],
)  # fmt: skip
def test_every_usual_format_gives_the_same_picture(form, mode):
    image = Image.fromarray(QUARTERS).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert (
        difference(
            decode_picture(
                encode(image, form, quality=95) if form != "TIFF" else encode(image, form), "x"
            )
        )
        < 2
    )


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(
    ("flag", "stored"),
    [
        (6, Image.Transpose.ROTATE_90),
        (3, Image.Transpose.ROTATE_180),
        (2, Image.Transpose.FLIP_LEFT_RIGHT),
    ],
)
def test_a_picture_is_turned_as_its_exif_flag_says(form, flag, stored):
    exif = Image.Exif()
    exif[274] = flag
    data = encode(Image.fromarray(QUARTERS).transpose(stored), form, exif=exif)
    assert difference(decode_picture(data, "x")) < 4


def test_a_phones_heic_is_turned_once():
    assert difference(read_picture(Path(__file__).with_name("quarters-on-its-side.heic"))) < 3


@pytest.mark.parametrize("ending", [".png", ".tiff"])
@pytest.mark.parametrize("pixels", [QUARTERS, QUARTERS[..., 1]], ids=["colour", "grey"])
def test_sixteen_bits_are_scaled_not_clipped(ending, pixels):
    stored = pixels[..., ::-1] if pixels.ndim == 3 else pixels
    data = cv2.imencode(ending, stored.astype(np.uint16) * 257)[1].tobytes()
    assert difference(decode_picture(data, "x"), np.ascontiguousarray(pixels)) == 0


def test_a_colour_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = (
        srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    )
    swapped = encode(Image.fromarray(QUARTERS[..., ::-1]), "PNG", icc_profile=red_for_blue)
    broken = encode(Image.fromarray(QUARTERS), "PNG", icc_profile=b"nonsense")
    assert difference(decode_picture(swapped, "x")) < 1
    assert difference(decode_picture(broken, "x")) == 0


def test_colour_hidden_under_transparency_does_not_show():
    palette = Image.fromarray(np.array([[0, 1]], np.uint8))
    palette.putpalette([255, 0, 255, 0, 0, 0])
    grey = Image.fromarray(np.array([[[90, 0], [0, 255]]], np.uint8))
    for data in (encode(palette, "PNG", transparency=0), encode(grey, "PNG")):
        assert flatten(decode_picture(data, "x"))[0, :, :3].tolist() == [[255] * 3, [0] * 3]


def test_a_written_png_reads_back_under_any_name(tmp_path):
    picture = from_array(np.dstack([QUARTERS, np.full((48, 64), 128, np.uint8)]))
    path = tmp_path / "舌 头.JPG"
    write_png(picture, path)
    assert np.abs(read_picture(path).astype(int) - picture).max() <= 1
    assert np.abs(to_rgba(picture)[..., :3].astype(int) - QUARTERS).max() <= 2


def test_qt_paints_on_the_arrays_own_memory():
    picture = blank((3, 2))
    as_qimage(picture).fill(0xFF102030)
    assert picture[1, 2].tolist() == [0x30, 0x20, 0x10, 0xFF]


def test_what_is_laid_beyond_the_edge_is_left_off():
    background = blank((4, 4), (0, 0, 0))
    for x, y in ((-1, -1), (9, 0), (-9, -9)):
        lay_over(background, blank((2, 2), (255, 255, 255, 128)), x, y)
    assert background[0, 0].tolist() == [128, 128, 128, 255]
    assert np.count_nonzero(background[..., 0]) == 1


def test_fifty_megapixels_are_read():
    data = encode(Image.new("L", (8660, 5774), 200), "JPEG")
    assert size_of(decode_picture(data, "x")) == (8660, 5774)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = bytearray(encode(Image.new("RGB", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match="limit of 110 megapixels"):
        decode_picture(bytes(data), "x")


@pytest.mark.parametrize("form", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF"])
def test_a_cut_off_picture_is_named(form):
    noise = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)
    data = encode(Image.fromarray(noise), form)
    with pytest.raises(InputError, match="mouth"):
        decode_picture(data[: len(data) * 2 // 3], "mouth")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "check the name"),
        (b"", "is empty"),
        (b"a list of words", "not a picture"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
        (b"<html><body>Sign in</body></html>", "web page"),
    ],
)
def test_a_file_that_is_no_picture_is_named_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "mouth.png"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"mouth\.png.*{cause}"):
        read_picture(path)
