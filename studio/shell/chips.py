"""A row of small buttons that wraps: syllables, sounds, steps."""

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
    made = QToolButton(parent)
    made.setText(text)
    made.setCheckable(True)
    set_role(made, role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: clicked())
    return made


class Chips(QWidget):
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
        self._grow()  # holds the row's place in the Tab order

    def put(self, texts: Sequence[str], checked: int = -1) -> None:
        """Buttons are reused, so the keyboard's focus stays where it was."""
        self._checked, texts = checked, tuple(texts)
        while len(self.buttons) < len(texts):
            self._grow()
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
            self._arrange()
            self.updateGeometry()

    def _grow(self) -> None:
        self.buttons.append(chip("", self._role, partial(self._press, len(self.buttons)), self))
        self.buttons[-1].hide()

    def _press(self, index: int) -> None:
        self.put(self._texts, self._checked)
        self._clicked(index)

    def _arrange(self) -> None:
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
        self._arrange()
