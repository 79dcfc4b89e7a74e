"""Read a picture file of any supported format."""

from pathlib import Path

from core.media.limits import read_file
from core.media.picture import Picture


def read_picture(path: Path | str) -> Picture:
    """Read a picture as a viewer shows it: upright and in sRGB."""
    return decode_picture(read_file(Path(path)), str(path))


def decode_picture(data: bytes, name: str) -> Picture:
    """Decode a picture, telling its format from its content. `name` is for messages."""
    from core.media import raster, svg  # Pillow and resvg are slow to import

    return svg.render_svg(data, name) if svg.is_svg(data) else raster.decode_raster(data, name)
