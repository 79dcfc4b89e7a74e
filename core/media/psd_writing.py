"""Write layers as a PSD, with notes of our own that `read_notes` gives back."""

from collections.abc import Collection, Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import cv2
import numpy as np
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import Resource
from psd_tools.psd.image_resources import ImageResource

from core.media import svg
from core.media.box import Box
from core.media.picture import Picture, lay_over, to_rgba
from core.media.raster import PSD_SIGNATURE, open_psd
from core.runtime.files import atomic_write

NOTES_NAMESPACE = "urn:tonguetip:xmp:1.0/"
NOTES_PROPERTY = f"{{{NOTES_NAMESPACE}}}notes"
XMP_PACKET = (
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    f'<rdf:Description rdf:about="" xmlns:tonguetip="{NOTES_NAMESPACE}">'
    "<tonguetip:notes>{}</tonguetip:notes>"
    '</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>'
)
MAX_NAME_LENGTH = 255


def write_psd(
    layers: Mapping[str, Picture], path: Path, hidden: Collection[str] = (), notes: str = ""
) -> None:
    """Write pictures of one size as named layers, the bottom one first."""
    merged = np.zeros_like(next(iter(layers.values())))
    for name, picture in layers.items():
        if name not in hidden:
            lay_over(merged, picture)
    document = PSDImage.frompil(Image.fromarray(to_rgba(merged)))
    for name, picture in layers.items():
        box = Box(*cv2.boundingRect(cv2.extractChannel(picture, 3)))
        box = box if box.width else Box(0, 0, 1, 1)
        image = Image.fromarray(to_rgba(picture[box.area]))
        layer = document.create_pixel_layer(image, name[:MAX_NAME_LENGTH], top=box.y, left=box.x)
        layer.visible = name not in hidden
    if notes:
        packet = XMP_PACKET.format(escape(notes)).encode()
        key = Resource.XMP_METADATA
        document.image_resources[key] = ImageResource(key=key, data=packet)
    with atomic_write(path) as temporary, temporary.open("wb") as file:
        document.low_level.write(file)  # `save` would merge the layers again, and slowly


def read_notes(data: bytes, name: str = "The drawing") -> str:
    """Return the notes in a PSD's XMP or an SVG's `<metadata id="tonguetip">`, or else ""."""
    if svg.is_svg(data):
        found = svg.parse_svg(data, name).find(".//{*}metadata[@id='tonguetip']")
        return "" if found is None else (found.text or "").strip()
    if not data.startswith(PSD_SIGNATURE):
        return ""
    with open_psd(data, name) as document:
        packet = document.image_resources.get_data(Resource.XMP_METADATA)
    try:
        root = ElementTree.fromstring((packet or b"").strip(b"\0"))
    except ElementTree.ParseError:
        return ""
    for element in root.iter():
        # An editor may save the property as an element or as an attribute.
        if notes := element.findtext(NOTES_PROPERTY) or element.get(NOTES_PROPERTY):
            return notes
    return ""
