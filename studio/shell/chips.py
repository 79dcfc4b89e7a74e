"""Chips: small checkable buttons in a row that wraps, used for syllables, sounds and steps."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from studio.shell.controls import set_role

_GAP = 4


def chip(
    text: str, role: str, clicked: Callable[[], object], parent: QWidget | None = None
) -> QToolButton:
    button = QToolButton(parent)
    button.setText(text)
    button.setCheckable(True)
    set_role(button, role)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


class ChipRow(QWidget):
    def __init__(
        self,
        clicked: Callable[[int], object],
        role: str = "plain",
        tip: str = "",
        wraps: bool = True,
    ) -> None:
        super().__init__(toolTip=tip)
        self.buttons: list[QToolButton] = []
        self._clicked, self._role = clicked, role
        self._texts: tuple[str, ...] = ()
        self._checked, self._wraps = -1, wraps
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)
        self._add_button()  # One hidden button keeps the row's place in the tab order.

    def set_chips(self, texts: Sequence[str], checked: int = -1) -> None:
        """Show a chip for each text. Buttons are reused, so the keyboard focus stays where it
        was."""
        self._checked, texts = checked, tuple(texts)
        while len(self.buttons) < len(texts):
            self._add_button()
            QWidget.setTabOrder(*self.buttons[-2:])
        for index, each in enumerate(self.buttons):
            each.setChecked(index == checked)
            if texts != self._texts:
                each.setVisible(index < len(texts))
                each.setText("".join(texts[index : index + 1]).replace("&", "&&"))
        if texts != self._texts:
            self._texts = texts
            if not self._wraps:
                self.setFixedWidth(self.sizeHint().width())
            self._lay_out()
            self.updateGeometry()

    def _add_button(self) -> None:
        self.buttons.append(
            chip("", self._role, partial(self._on_clicked, len(self.buttons)), self)
        )
        self.buttons[-1].hide()

    def _on_clicked(self, index: int) -> None:
        self.set_chips(self._texts, self._checked)
        self._clicked(index)

    def _lay_out(self) -> None:
        corner, bottom = QPoint(), 0
        for each in self.buttons[: len(self._texts)]:
            size = each.sizeHint()
            if corner.x() and corner.x() + size.width() > self.width():
                corner = QPoint(0, bottom + _GAP)
            each.setGeometry(QRect(corner, size))
            bottom = max(bottom, corner.y() + size.height())
            corner += QPoint(size.width() + _GAP, 0)
        self.setFixedHeight(bottom)

    def sizeHint(self) -> QSize:
        widths = [each.sizeHint().width() + _GAP for each in self.buttons[: len(self._texts)]]
        return QSize(sum(widths), self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
