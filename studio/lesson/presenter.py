"""The lesson on the whole screen, for the class."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from studio.bench import Bench
from studio.playback.screen import Screen
from studio.shell.controls import column, label, row

Key = Qt.Key
# Presentation clickers send Page Up and Page Down.
_STEPS = {
    Key.Key_Right: 1,
    Key.Key_Down: 1,
    Key.Key_PageDown: 1,
    Key.Key_Left: -1,
    Key.Key_Up: -1,
    Key.Key_PageUp: -1,
}
_COMMANDS = {
    Key.Key_Space: "play",
    Key.Key_L: "loop",
    Key.Key_M: "mute",
    Key.Key_Minus: "slower",
    Key.Key_Equal: "faster",
    Key.Key_Comma: "previous_frame",
    Key.Key_Period: "next_frame",
}
_ADVICE_MS = 4000


class Presenter(QWidget):
    stepped = Signal(int)
    closed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.window, Qt.WindowType.Window)
        self._bench = bench
        self.setWindowTitle("Tonguetip")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.view = Screen(margin=0)
        self.view.backdrop = "#000000"
        self.setLayout(column(self.view))
        self._advice = label(
            "←  →  items      Space  play      −  =  speed      Esc  leave", "overlay", wrap=False
        )
        self.view.setLayout(column(None, row(None, self._advice, None), margins=(0, 0, 0, 28)))

    def begin(self) -> None:
        self.setGeometry(self._bench.window.screen().geometry())
        self.showFullScreen()
        self.activateWindow()
        self._advice.show()
        QTimer.singleShot(_ADVICE_MS, self._advice, self._advice.hide)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.keyCombination().key()
        if key in _STEPS:
            self.stepped.emit(_STEPS[key])
        elif key in _COMMANDS:
            self._bench.actions[_COMMANDS[key]].trigger()
        elif key in (Key.Key_Escape, Key.Key_F5):
            self.close()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._bench.player.toggle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
