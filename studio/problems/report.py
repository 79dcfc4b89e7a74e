"""Help › Report a Problem."""

import os
import platform
import sys
from importlib.metadata import version

from PySide6.QtCore import QSysInfo
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QWidget

from studio.problems.log import ErrorLog
from studio.shell.controls import button, column, label
from studio.shell.dialogs import Dialog

LIBRARIES = ("PySide6-Essentials", "av", "numpy", "onnxruntime", "opencv-python-headless", "torch")


def report_text(log: ErrorLog) -> str:
    screen = QGuiApplication.primaryScreen()
    return "\n".join(
        (
            f"Tonguetip {version('tonguetip')}{' (app)' if hasattr(sys, 'frozen') else ''}",
            f"{QSysInfo.prettyProductName()}, {platform.machine()}, {os.cpu_count()} cores",
            f"Screen {screen.size().width()}x{screen.size().height()} "
            f"at {screen.devicePixelRatio():.0%}, {QGuiApplication.platformName()}",
            f"Python {platform.python_version()}",
            *(f"{name} {version(name)}" for name in LIBRARIES),
            "",
            log.text.strip() or "No error has been logged.",
        )
    )


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, log: ErrorLog) -> None:
        super().__init__(parent, "Report a problem")
        self.report = QPlainTextEdit(report_text(log), tabChangesFocus=True)
        self.report.setAccessibleName("Report")
        self.report.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button("Copy", self._copy, "copy", "primary")
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        self.report.textChanged.connect(lambda: self.copy.setText("Copy"))
        self.resize(760, 520)
        self.open_with(
            column(
                label("Copy this into your message, and say what you were doing."),
                label(
                    "Nothing is sent. Your folders are left out, but an error may quote a word "
                    "or a file’s name. You can delete anything here before you copy it.",
                    "hint",
                ),
                self.report,
            )
        )

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.report.toPlainText())
        self.copy.setText("Copied")
