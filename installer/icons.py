"""The app's icon in the formats of Windows and macOS."""

from io import BytesIO
from pathlib import Path

import resvg_py
from PIL import Image

from core.runtime.folders import RESOURCES


def write_icon(path: Path) -> Path:
    """Write an `.ico` or an `.icns` file, which holds the icon at several sizes."""
    png = resvg_py.svg_to_bytes(svg_path=str(RESOURCES / "icon.svg"), width=1024, height=1024)
    Image.open(BytesIO(png)).save(path)
    return path
