"""Catch the errors that nothing else catches, on any thread."""

import logging
import sys
import threading

from PySide6.QtCore import QObject, Qt, Signal

from studio.problems.log import ErrorLog
from studio.shell.job_queue import error_message
from studio.shell.message_bar import MessageBar


class ErrorHooks(QObject):
    """Logs each error and shows it in the message bar. The window goes on, with its lesson."""

    _caught = Signal(str)

    def __init__(self, messages: MessageBar, log: ErrorLog) -> None:
        super().__init__(messages)
        logging.getLogger("studio").handlers = [log, logging.StreamHandler()]
        # Queued, since the error may come from another thread or from the middle of painting.
        self._caught.connect(messages.error, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = lambda kind, error, trace: self._catch(error)
        threading.excepthook = lambda raised: self._catch(raised.exc_value)

    def _catch(self, error: BaseException | None) -> None:
        if error and not isinstance(error, SystemExit):
            self._caught.emit(error_message(error))
