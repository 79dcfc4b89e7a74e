"""The placeholder that an empty workspace shows, with a hint and buttons to get started."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from studio.shell.controls import column, label, row, set_role
from studio.shell.icons import icon


class EmptyState(QFrame):
    def __init__(self, icon_name: str, title: str, hint: str, *buttons: QWidget) -> None:
        super().__init__()
        set_role(self, "canvas")
        icon_label = QLabel()
        icon_label.setPixmap(icon(icon_name, "accent").pixmap(56))
        labels = (icon_label, label(title, "title"), label(hint, "hint"))
        for widget in labels:
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
        button_row = row(None, *buttons, None, margins=(0, 8, 0, 0))
        self.setLayout(
            column(None, *labels, button_row, None, margins=(24, 12, 24, 12), spacing=10)
        )
