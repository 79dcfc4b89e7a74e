"""Start the window."""

import gc
import signal
import sys
from pathlib import Path

from core.runtime.errors import InputError
from studio.system_libraries import missing_for_window


def open_window(project: Path | None = None) -> int:
    """Returns the exit status once the window has closed."""
    if cause := missing_for_window():
        raise InputError(cause)
    from PySide6.QtCore import QLoggingCategory
    from PySide6.QtWidgets import QApplication

    from studio.shell.worker import plain_message
    from studio.window import Window

    QLoggingCategory.setFilterRules("qt.multimedia.*=false")  # it lists libraries it can do without
    application = QApplication(["Tonguetip"])
    application.setApplicationName("Tonguetip")
    share_interpreter()
    window = Window()
    sys.excepthook = lambda kind, error, trace: window.notice.error(plain_message(error))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the autosave keeps the work
    window.show()
    window.projects.begin(project)
    return application.exec()


def share_interpreter() -> None:
    """Keep workers and the collector from holding up the window's thread."""
    # Painting takes the interpreter's lock hundreds of times, and waits this long for each.
    sys.setswitchinterval(0.0005)
    gc.freeze()
