"""Presentation mode: the lesson in full screen, for the class."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from studio.context import AppContext
from studio.playback.picture_view import PictureView
from studio.shell.controls import column, label, row

_Key = Qt.Key
# Presentation clickers send Page Up and Page Down.
_STEP_KEYS = {
    _Key.Key_Right: 1,
    _Key.Key_Down: 1,
    _Key.Key_PageDown: 1,
    _Key.Key_Left: -1,
    _Key.Key_Up: -1,
    _Key.Key_PageUp: -1,
}
_ACTION_KEYS = {
    _Key.Key_Space: "play",
    _Key.Key_L: "loop",
    _Key.Key_M: "mute",
    _Key.Key_Minus: "slower",
    _Key.Key_Equal: "faster",
    _Key.Key_Comma: "previous_frame",
    _Key.Key_Period: "next_frame",
}
_HINT_MS = 4000


class Presenter(QWidget):
    stepped = Signal(int)
    closed = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__(context.window, Qt.WindowType.Window)
        self._context = context
        self.setWindowTitle("Tonguetip")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.view = PictureView(margin=0)
        self.view.background = "#000000"
        self.setLayout(column(self.view))
        self._hint = label(
            "←  →  items      Space  play      −  =  speed      Esc  leave", "overlay", wrap=False
        )
        self.view.setLayout(column(None, row(None, self._hint, None), margins=(0, 0, 0, 28)))

    def show_full_screen(self) -> None:
        self.setGeometry(self._context.window.screen().geometry())
        self.showFullScreen()
        self.activateWindow()
        self._hint.show()
        QTimer.singleShot(_HINT_MS, self._hint, self._hint.hide)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.keyCombination().key()
        if key in _STEP_KEYS:
            self.stepped.emit(_STEP_KEYS[key])
        elif key in _ACTION_KEYS:
            self._context.actions[_ACTION_KEYS[key]].trigger()
        elif key in (_Key.Key_Escape, _Key.Key_F5):
            self.close()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._context.player.toggle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
