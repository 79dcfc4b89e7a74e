"""Copy any picture. An SVG keeps what is drawn and its layers' names, and may hold pictures."""

import base64
from urllib.request import DataHandler, Request
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from core.lesson.metadata.rasters import clean_raster
from core.media import svg
from core.media.layers import NAME_ATTRIBUTES

SVG_UNDRAWN = {"metadata", "title", "desc", "script", "foreignObject"}
SVG_ATTRIBUTES = ("{http://www.w3.org/1999/xlink}href", "{http://www.w3.org/XML/1998/namespace}")


def clean_picture(data: bytes, name: str) -> tuple[bytes, str]:
    """The copy, and its ending if it may be of another format than the file."""
    return (_clean_svg(data, name), ".svg") if svg.is_svg(data) else clean_raster(data, name)


def _clean_svg(data: bytes, name: str) -> bytes:
    root = svg.parse_svg(data, name)  # which drops comments, and links to other files
    for element in list(root.iter()):
        for child in [child for child in element if not _is_kept(child)]:
            if svg.tag_of(element) in ("text", "tspan", "textPath"):
                # The words that follow it must stay.
                child.tag, child.text, child.attrib, child[:] = "desc", None, {}, []
            else:
                element.remove(child)
        for key, value in list(element.items()):
            if not _is_kept_attribute(key):
                del element.attrib[key]
            elif key.endswith("href") and svg.EMBEDDED.match(value):
                element.set(key, _clean_link(value, name))
    return ElementTree.tostring(root, encoding="utf-8")


def _is_kept(element: Element) -> bool:
    tag = svg.tag_of(element)
    is_own_notes = tag == "metadata" and element.get("id") == "tonguetip"
    return element.tag == f"{{{svg.NAMESPACE}}}{tag}" and (tag not in SVG_UNDRAWN or is_own_notes)


def _is_kept_attribute(key: str) -> bool:
    is_standard = key.startswith(SVG_ATTRIBUTES) or not key.startswith(("{", "data-"))
    return is_standard or key in NAME_ATTRIBUTES


def _clean_link(link: str, name: str) -> str:
    embedded = DataHandler().data_open(Request(link.strip()))
    data, ending = clean_picture(embedded.read(), f"A picture within {name}")
    kind = "image/png" if ending == ".png" else embedded.headers.get_content_type()
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
