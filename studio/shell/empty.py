"""What an empty workspace says to do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from studio.shell.controls import column, label, row, set_role
from studio.shell.icons import icon


class EmptyState(QFrame):
    def __init__(self, picture: str, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        set_role(self, "canvas")
        sign = QLabel()
        sign.setPixmap(icon(picture, "accent").pixmap(56))
        texts = (sign, label(title, "title"), label(advice, "hint"))
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offers = row(None, *buttons, None, margins=(0, 8, 0, 0))
        self.setLayout(column(None, *texts, offers, None, margins=(24, 12, 24, 12), spacing=10))
