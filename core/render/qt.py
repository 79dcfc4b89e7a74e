"""What Qt needs before it draws, with or without a window."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QGuiApplication, QPainter

from core.media.picture import Picture, as_qimage


def ensure_qt() -> None:
    """Text drawn with no application aborts the process. Call this on the main thread first."""
    if QGuiApplication.instance() is None:
        # On Windows the offscreen platform sees none of the system's fonts.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        QGuiApplication(["tonguetip", "-platform", platform])


@contextmanager
def painting(picture: Picture) -> Iterator[QPainter]:
    """A smooth painter on the picture's own memory."""
    image = as_qimage(picture)
    painter = QPainter(image)
    hint = QPainter.RenderHint
    painter.setRenderHints(hint.Antialiasing | hint.TextAntialiasing | hint.SmoothPixmapTransform)
    try:
        yield painter
    finally:
        painter.end()
