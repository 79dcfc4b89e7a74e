import base64
import gzip

import cv2
import pytest

from core.media.layers import decode_layers
from core.media.picture import blank, encode_png, size_of, write_png
from core.media.picture_reading import decode_picture
from core.media.svg import render_svg
from core.runtime.errors import InputError

NAMES = ("air", "head", "soft_palate", "tongue", "jaw")
NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)


def drawing(body, size='width="40" height="20"'):
    return f"<svg {NAMESPACES} {size}>{body}</svg>".encode()


def square(x, more=""):
    return f'<rect x="{x}" y="2" width="4" height="4" {more}/>'


def embedded(data, kind):
    link = f"data:{kind};base64,{base64.b64encode(data).decode()}"
    return f'<image width="40" height="20" href="{link}"/>'


def drawn_bounds(picture):
    return cv2.boundingRect(picture[..., 3].copy())


@pytest.fixture
def other_file(tmp_path):
    write_png(blank((4, 4), (255, 0, 0)), tmp_path / "other.png")
    return tmp_path / "other.png"


@pytest.mark.parametrize(
    ("size", "pixels"),
    [
        ('width="1in" height="36pt"', (96, 48)),
        ('viewBox="0,0,30,20"', (30, 20)),
        ('width="100%" height="100%" viewBox="0 0 30 20"', (30, 20)),
        ('width="60" viewBox="0 0 30 20"', (60, 40)),
    ],
)
def test_an_svg_has_a_browsers_size_at_any_scale(size, pixels):
    assert size_of(decode_picture(drawing(square(0), size), "x")) == pixels
    assert size_of(render_svg(drawing(square(0), size), "x", 2.5)) == tuple(2.5 * n for n in pixels)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_illustrators_entities_and_a_byte_order_mark_are_read(encoding):
    head = '<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY ink "fill:red">]>'
    data = (head + drawing(square(8, 'style="&ink;"')).decode()).encode(encoding)
    assert decode_picture(data, "x")[3, 9].tolist() == [0, 0, 255, 255]


def test_text_is_drawn_even_if_its_font_is_missing():
    assert (
        drawn_bounds(render_svg(drawing('<text y="15" font-family="Nowhere">θʃ</text>'), "x"))[2]
        > 8
    )


def test_an_embedded_picture_is_drawn():
    body = embedded(encode_png(blank((40, 20), (255, 0, 0))), "image/png")
    assert render_svg(drawing(body), "x")[9, 9].tolist() == [0, 0, 255, 255]
    broken = embedded(b"not one", "image/x-emf") + body.replace("base64,", "base64,\n  ")
    assert render_svg(drawing(broken), "x")[9, 9].tolist() == [0, 0, 255, 255]


@pytest.mark.parametrize("key", ["href", "xlink:href"])
def test_a_linked_picture_is_refused_unless_it_is_hidden(other_file, key):
    image = f'<image width="9" height="9" {key}="{other_file}"/>'
    with pytest.raises(InputError, match="embed the picture"):
        render_svg(drawing(image), "x")
    assert not render_svg(drawing(f'<g style="display:none">{image}</g>'), "x").any()


def test_no_other_route_draws_another_file(other_file):
    image = f'<image id="i" width="9" height="9" href="{other_file}"/>'
    by_filter = f'<filter id="f"><feImage href="{other_file}"/></filter>'
    for body in (
        by_filter + square(0, 'filter="url(#f)"'),
        f'<g display="none">{image}</g><use href="#i"/>',
        embedded(drawing(image), "image/svg+xml"),
        embedded(drawing(by_filter + square(0, 'filter="url(#f)"')), "image/svg+xml"),
    ):
        assert not render_svg(drawing(body), "x")[..., 2].any()


def test_an_entity_cannot_quote_another_file(other_file):
    head = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{other_file.as_uri()}">]>'.encode()
    with pytest.raises(InputError, match="not a whole SVG"):
        render_svg(head + drawing("<text>&e;</text>"), "x")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (drawing(square(0))[:-9], "not a whole SVG"),
        (drawing("<g>" * 800 + "</g>" * 800), "over 100 deep"),
        (drawing('<pattern id="p" width="60000" height="60000"/>'), "megapixels"),
        (drawing(embedded(b"P5 20000 20000 255 ", "image/png")), "megapixels"),
        (drawing("", 'width="90000" height="90000"'), "megapixels"),
        (drawing("", 'width="-4" height="9"'), "cannot be drawn"),
    ],
    ids=["cut off", "too deep", "large pattern", "large picture", "too large", "no size"],
)
def test_a_bad_svg_is_named(data, cause):
    with pytest.raises(InputError, match=f"mouth.svg.*{cause}"):
        render_svg(data, "mouth.svg")


def test_layers_are_found_however_an_editor_names_and_nests_them():
    body = (
        f'<g id="layer1" transform="translate(1)"><g inkscape:label="Tongue">{square(4)}</g>'
        f'<g id="Soft_x5F_Palate_1_">{square(9)}</g>{square(19)}</g>'
        f'<g id="jaw" display="none">{square(30)}</g>'
    )
    layers = decode_layers(drawing(body), "x", NAMES, scale=2)
    assert {name: drawn_bounds(layer) for name, layer in layers.items()} == {
        "tongue": (10, 4, 8, 8),
        "soft_palate": (20, 4, 8, 8),
        "head": (40, 4, 8, 8),
    }


def test_a_layer_can_use_a_shape_from_another():
    body = square(0, 'id="tooth"') + '<g id="jaw"><use href="#tooth" x="10"/></g>'
    assert drawn_bounds(decode_layers(drawing(body), "x", NAMES)["jaw"]) == (10, 2, 4, 4)


def test_a_drawing_comes_back_from_the_cache_unless_it_or_the_cache_has_changed(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("TONGUETIP_CACHE", str(tmp_path))
    first = render_svg(drawing(square(3)), "x", 10)
    (kept,) = tmp_path.rglob("*.npy")
    assert (render_svg(drawing(square(3)), "x", 10) == first).all()
    kept.write_bytes(kept.read_bytes()[:999])
    assert (render_svg(drawing(square(3)), "x", 10) == first).all()
    assert drawn_bounds(render_svg(drawing(square(4)), "x", 10)) == (40, 20, 40, 40)
    assert drawn_bounds(render_svg(drawing(square(4)), "x", 11)) == (44, 22, 44, 44)


def test_a_file_with_no_named_layer_has_none():
    assert decode_layers(drawing(f"<g>{square(0)}</g>"), "x", NAMES) == {}
    assert decode_layers(encode_png(blank((4, 4))), "x", NAMES) == {}


def test_labels_are_kept_apart_in_the_order_of_the_file():
    data = drawing(
        f'{square(0)}<g id="air">{square(4)}</g><g inkscape:label="label 2: Tip">{square(8)}</g>'
        f'<g id="tongue">{square(12)}<g id="label1">{square(16)}</g></g>'
        f'<g id="label3" display="none">{square(20)}</g>'
    )
    layers = decode_layers(data, "x", NAMES, separate_prefixes=("label",))
    assert [(name, drawn_bounds(layer)[::2]) for name, layer in layers.items()] == [
        ("air", (0, 8)), ("label 2: Tip", (8, 4)), ("tongue", (12, 4)), ("label1", (16, 4)),
    ]  # fmt: skip


def test_a_gzipped_svg_is_read_like_a_plain_one():
    packed = gzip.compress(drawing(f'<g id="tongue">{square(8)}</g>'))
    assert drawn_bounds(decode_picture(packed, "x")) == (8, 2, 4, 4)
    assert drawn_bounds(decode_layers(packed, "x", NAMES)["tongue"]) == (8, 2, 4, 4)
    with pytest.raises(InputError, match="cut off"):
        decode_picture(packed[:-20], "x")


def test_a_gzipped_svg_that_unpacks_past_the_limit_is_refused():
    packed = gzip.compress(b"<svg>") + gzip.compress(b" " * 1_000_000) * 5000
    with pytest.raises(InputError, match="limit of 100 MB"):
        decode_picture(packed, "x")
