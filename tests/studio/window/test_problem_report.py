import logging
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from studio.problems.hooks import ErrorHooks
from studio.problems.log import MAX_LINES, ErrorLog
from studio.problems.redaction import redacted

RECORDING = Path.home() / "Year 7" / "Ana.wav"


class Panic(BaseException):
    pass


def fail(*_):
    raise Panic(f"cannot read {RECORDING}")


@pytest.fixture
def hooked(user, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    monkeypatch.setattr(logging.getLogger("studio"), "handlers", [])
    ErrorHooks(user.window.messages, user.window.error_log)
    return user


def test_an_unexpected_error_on_any_thread_keeps_the_lesson_and_can_be_reported(hooked):
    user = hooked
    user.start_lesson("think")
    lesson = user.lesson
    for cause in (
        lambda: QTimer.singleShot(0, fail),
        lambda: user.window.context.export_jobs.submit(fail, print),
        threading.Thread(target=fail).start,
    ):
        user.window.messages.dismiss()
        cause()
        user.wait_until(lambda: "your lesson is kept" in user.message, seconds=10)
        assert user.lesson is lesson

    user.window.commands["report"].trigger()
    user.click(user.dialog.copy)
    report = QApplication.clipboard().text()
    assert report.startswith("Tonguetip 0.") and "torch 2." in report
    assert report.count("Panic: cannot read <path>") == 3
    assert 'File "studio/shell/job_queue.py"' in report
    assert not any(private in report for private in ("Ana", "Year 7", str(Path.home()), "think"))
    assert ErrorLog().text.count("Panic:") == 3, "the next start still has it"


def test_the_log_stays_short_however_often_errors_come(hooked):
    log = hooked.window.error_log
    for number in range(2 * MAX_LINES):
        log.handle(logging.makeLogRecord({"msg": f"error {number}"}))
    assert len(log.text.splitlines()) <= MAX_LINES and f"error {number}" in log.text


@pytest.mark.parametrize(
    "path",
    [r"'C:\\Users\\Ana\\a.png'", r"\\school\Ana\a.png", "/home/x/O'Neil, Ana.png", "file:///Ana"],
)
def test_paths_of_every_system_are_left_out_but_sounds_are_not(path):
    text = redacted(f"No clip for /θ/ in {path}")
    assert "/θ/" in text and "Ana" not in text
