"""Start the window."""

import gc
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from core.runtime.errors import InputError
from core.runtime.importing import import_quickly
from studio.system_libraries import missing_for_window

if TYPE_CHECKING:
    from studio.application import Application


def open_window(project: Path | None = None) -> int:
    """Run the main window, and return the exit status once it has closed."""
    if problem := missing_for_window():
        raise InputError(problem)
    import_quickly("studio.window")
    from studio.problems.hooks import ErrorHooks
    from studio.problems.log import log_crashes
    from studio.window import MainWindow

    log_crashes()
    application = new_application()
    window = MainWindow()
    ErrorHooks(window.messages, window.error_log)
    application.lesson_requested.connect(window.projects.open)
    # Ctrl+C ends the process at once. The autosave keeps unsaved work.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show_fitted()
    window.projects.start_up(project)
    return application.exec()


def new_application() -> "Application":
    """Create the application, tuned so that workers and garbage collection do not stall the GUI."""
    from PySide6.QtCore import QLoggingCategory

    from studio.application import Application

    # Qt Multimedia would log every optional library that is missing.
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
    application = Application()
    # Painting acquires the GIL hundreds of times, and may wait one switch interval each time.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    return application
