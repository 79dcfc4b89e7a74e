"""Pages of a PDF that fill from the top. Lengths are tenths of a millimetre."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QTextOption

from core.media.box import Box
from core.media.picture import Picture, as_qimage, fit_size, flatten, size_of
from core.render.fonts import font
from core.render.layout import centre_in
from core.runtime.files import atomic_write

DOTS_AN_INCH = 254
# Within the margins of both A4 and US Letter.
BODY = Box(150, 140, 1800, 2620)
LAST_LINE = b"%%EOF\n"
GREY = QColor("#66707c")


class PdfPages:
    def __init__(self, writer: QPdfWriter, painter: QPainter, title: str, family: str) -> None:
        self.painter, self.top = painter, BODY.y
        self._writer, self._title, self._family, self._page = writer, title, family, 1
        self._write_footer()

    def ensure_room(self, height: int) -> None:
        """Turn the page unless this much more fits on it."""
        if self.top + height > BODY.bottom and self.top > BODY.y:
            self._writer.newPage()
            self.top, self._page = BODY.y, self._page + 1
            self._write_footer()

    def next_row(self, height: int) -> Box:
        self.ensure_room(height)
        self.top += height
        return BODY._replace(y=self.top - height, height=height)

    def measure(self, text: str, width: int, size: float, weight: int = 400) -> tuple[int, int]:
        self.painter.setFont(font(size, weight, self._family))
        needed = self.painter.boundingRect(QRectF(0, 0, width, BODY.height), text, _option())
        return (int(needed.width()) + 2, int(needed.height()) + 1) if text else (0, 0)

    def write(
        self,
        box: Box,
        text: str,
        size: float,
        colour: QColor,
        weight: int = 400,
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    ) -> None:
        self.painter.setFont(font(size, weight, self._family))
        self.painter.setPen(colour)
        self.painter.drawText(QRectF(*box), text, _option(align))

    def draw_picture(self, box: Box, picture: Picture) -> None:
        """Draw the picture as large as fits, aligned to the right of the box."""
        place, opaque = centre_in(fit_size(size_of(picture), box.size), box), flatten(picture)
        place = place._replace(x=box.right - place.width)
        image = as_qimage(opaque).convertToFormat(QImage.Format.Format_RGB32)
        self.painter.drawImage(QRectF(*place), image)

    def _write_footer(self) -> None:
        foot = Box(BODY.x, BODY.bottom + 50, BODY.width - 150, 45)
        self.write(foot, self._title[:100], 28, GREY)
        number = foot._replace(width=BODY.width)
        self.write(number, str(self._page), 28, GREY, align=Qt.AlignmentFlag.AlignRight)


@contextmanager
def writing_pdf(path: Path, title: str, family: str) -> Iterator[PdfPages]:
    with atomic_write(path) as draft:
        draft.touch()
        writer = QPdfWriter(str(draft))
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(DOTS_AN_INCH)
        writer.setTitle(title)
        writer.setCreator("Tonguetip")
        with QPainter(writer) as painter:
            yield PdfPages(writer, painter, title, family)
        _check_whole(draft)


def _check_whole(path: Path) -> None:
    """QPdfWriter reports no failed write, so check that the file ends as a PDF does."""
    with path.open("r+b") as file:
        file.seek(max(path.stat().st_size - len(LAST_LINE), 0))
        if file.read() != LAST_LINE:
            file.write(bytes(1 << 20))  # raises the real error, such as a full disk
            raise OSError("only part of it was written")


def _option(align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> QTextOption:
    option = QTextOption(align | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    return option
