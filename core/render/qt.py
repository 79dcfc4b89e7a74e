"""What Qt needs before it draws, with or without a window."""

import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtGui import QGuiApplication, QPainter, QPolygonF
from shiboken6 import VoidPtr

from core.media.picture import Picture, as_qimage
from core.tract.curves import Points

# PySide wraps every later import to read that module's source, in search of its `__feature__`
# option. Nothing here uses the option, and the search adds a tenth to PyTorch's import.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def ensure_qt() -> None:
    """Start a Qt application if there is none, since drawing text without one aborts the process.

    Call this on the main thread first.
    """
    if QGuiApplication.instance() is None:
        # On Windows the offscreen platform sees none of the system's fonts.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        QGuiApplication(["tonguetip", "-platform", platform])


@contextmanager
def open_painter(picture: Picture) -> Iterator[QPainter]:
    """Yield an antialiasing painter on the picture's own memory."""
    image = as_qimage(picture)
    painter = QPainter(image)
    hint = QPainter.RenderHint
    painter.setRenderHints(hint.Antialiasing | hint.TextAntialiasing | hint.SmoothPixmapTransform)
    try:
        yield painter
    finally:
        painter.end()


def polygon(points: Points) -> QPolygonF:
    shape = QPolygonF()
    if len(points):  # written straight into its memory: a point at a time is ten times as slow
        shape.resize(len(points))
        memory = VoidPtr(shape.data(), 16 * len(points), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points  # type: ignore[call-overload]
    return shape


def pixel_polygon(pixels: Points) -> QPolygonF:
    """Shift by half a pixel, since Qt counts from a pixel's corner and we from its centre."""
    return polygon(pixels + 0.5)
