"""Fields that show a value with `put`, and call back only when a person changes it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QKeySequence, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPushButton,
    QSlider,
)

Changed = Callable[[Any], object] | None


def _is_undo(event: QEvent) -> bool:
    """Undo belongs to the lesson, so a field must not keep the key for its own history."""
    keys = QKeySequence.StandardKey
    return (
        isinstance(event, QKeyEvent)
        and event.type() == QEvent.Type.ShortcutOverride
        and (event.matches(keys.Undo) or event.matches(keys.Redo))
    )


def finish_typing() -> None:
    """Take what is typed but not yet entered, as leaving its field would."""
    field = QApplication.focusWidget()
    if isinstance(field, QDoubleSpinBox):
        field.interpretText()
    elif isinstance(field, QLineEdit):
        field.editingFinished.emit()


class Line(QLineEdit):
    def __init__(self, placeholder: str, changed: Changed = None) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(placeholder)
        self.setAcceptDrops(False)
        if changed:
            self.textEdited.connect(changed)

    def put(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            if not self.hasFocus():
                self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        return False if _is_undo(event) else super().event(event)


class Choice(QComboBox):
    def __init__(self, options: Mapping[Any, str], changed: Changed = None) -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._options: list[tuple[Any, str]] = []
        self.offer(options)
        if changed:
            self.activated.connect(lambda: changed(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0]

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != self._options:
            self._options = list(options.items())
            self.clear()
            self.addItems(list(options.values()))

    def put(self, value: Any) -> None:
        values = [each for each, _ in self._options]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the pointer


class Switch(QCheckBox):
    def __init__(self, text: str, changed: Callable[[bool], object]) -> None:
        super().__init__(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: changed(self.isChecked()))

    def put(self, on: bool) -> None:
        self.setChecked(on)


class Number(QDoubleSpinBox):
    def __init__(
        self, low: float, high: float, step: float, changed: Changed = None, suffix: str = ""
    ) -> None:
        super().__init__(decimals=0 if step >= 1 else 2, suffix=suffix)
        self.setKeyboardTracking(False)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if changed:
            self.valueChanged.connect(changed)

    def put(self, value: float, high: float | None = None) -> None:
        with QSignalBlocker(self):
            if high not in (None, self.maximum()):
                self.setMaximum(high or 0)
            if round(value, self.decimals()) != self.value():
                self.setValue(value)

    def event(self, event: QEvent) -> bool:
        return False if _is_undo(event) else super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def __init__(self, low: float, high: float, changed: Callable[[float], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(100)
        self.setSingleStep(2)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._low, self._step = low, (high - low) / 100
        self.actionTriggered.connect(lambda: changed(low + self.sliderPosition() * self._step))

    def put(self, value: float) -> None:
        if not self.isSliderDown():
            self.setValue(round((value - self._low) / self._step))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Swatch(QPushButton):
    """A colour, as "#rrggbb"."""

    def __init__(self, name: str, changed: Callable[[str], object]) -> None:
        super().__init__(name, autoDefault=False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.value = ""
        self._changed = changed
        self.clicked.connect(self._choose)

    def put(self, colour: str) -> None:
        if colour != self.value:
            self.value = colour
            patch = QPixmap(32, 32)
            patch.fill(QColor(colour))
            self.setIcon(QIcon(patch))

    def _choose(self) -> None:
        colour = QColorDialog.getColor(QColor(self.value), self, self.text())
        if colour.isValid():
            self.put(colour.name())
            self._changed(colour.name())
