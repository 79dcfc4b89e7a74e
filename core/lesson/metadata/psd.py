"""Copy a PSD with its layers and their names, and with nothing that is not drawn."""

import io
from xml.sax.saxutils import escape

# Channel names, the layer groups, the angle of light, the colour profile, the palette, and whether
# the saved composite is real. The numbers are those of Adobe's file format specification.
PSD_RESOURCES = {1006, 1026, 1037, 1039, 1041, 1045, 1046, 1047, 1049, 1053, 1057}
# The source files of smart objects, with their paths; notes; and each layer's dates. Other blocks
# decide how a layer is drawn, and there are too many of those to list.
PSD_UNDRAWN_BLOCKS = {
    b"lnkD", b"lnk2", b"lnk3", b"lnkE", b"PlLd", b"plLd", b"SoLd", b"SoLE", b"FXid", b"FEid",
    b"Anno", b"shmd", b"CAI ", b"GenI",
}  # fmt: skip


def clean_psd(data: bytes, name: str) -> bytes:
    """A smart object becomes the plain layer that shows it. Tonguetip's own notes stay."""
    from psd_tools.constants import Resource
    from psd_tools.psd import PSD
    from psd_tools.psd.image_resources import ImageResource

    from core.media.psd_writing import XMP_PACKET, read_notes

    document = PSD.read(io.BytesIO(data))
    resources = document.image_resources
    for key in [key for key in resources if key not in PSD_RESOURCES]:
        del resources[key]
    if notes := read_notes(data, name):
        packet = XMP_PACKET.format(escape(notes)).encode()
        resources[Resource.XMP_METADATA] = ImageResource(key=Resource.XMP_METADATA, data=packet)
    layers = (record.tagged_blocks for record, _ in document._iter_layers())
    for blocks in filter(None, (*layers, document.layer_and_mask_information.tagged_blocks)):
        for key in [key for key in blocks if getattr(key, "value", key) in PSD_UNDRAWN_BLOCKS]:
            del blocks[key]
    document.write(copy := io.BytesIO())
    return copy.getvalue()
