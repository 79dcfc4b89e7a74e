import threading

import pytest
from PySide6.QtCore import SIGNAL

from core.runtime.errors import InputError
from studio import launch, system_libraries
from studio.menus import WORKSPACES
from studio.shell.worker import Lane


@pytest.fixture
def lane(qapp):
    made = Lane(qapp)
    yield made
    made.close()


def test_a_newer_request_cancels_the_older_and_answers_on_the_windows_thread(lane, qtbot):
    answers, started = [], threading.Event()

    def endless(progress):
        started.set()
        while True:
            progress.report("Working", 0)
            threading.Event().wait(0.001)

    lane.overtake(endless, answers.append)
    started.wait()
    for number in range(3):
        lane.overtake(
            lambda _, number=number: (number, threading.current_thread()),
            lambda result: answers.append((*result, threading.current_thread())),
        )
    qtbot.waitUntil(lambda: not lane.busy, timeout=60_000)
    ((number, worked_on, answered_on),) = answers
    assert number == 2 and worked_on is not answered_on is threading.main_thread()


def test_a_stream_of_requests_is_answered_as_it_goes_and_ends_with_the_last(lane, qtbot):
    answers = []
    for number in range(5):
        lane.follow(lambda _, number=number: number, answers.append)
    qtbot.waitUntil(lambda: not lane.busy, timeout=60_000)
    assert answers == [0, 4]


def test_any_failure_becomes_one_plain_line_and_the_lane_goes_on(lane, qtbot):
    said = []
    lane.failed.connect(said.append)
    lane.queue(lambda _: 1 / 0, said.append)
    lane.queue(lambda _: "next", said.append)
    qtbot.waitUntil(lambda: not lane.busy, timeout=60_000)
    assert "division by zero" in said[0] and "\n" not in said[0] and said[1] == "next"


def test_every_command_does_something_and_has_keys_of_its_own(person):
    for name in WORKSPACES:
        person.document.go(workspace=name)
    commands = person.window.commands
    assert [
        name
        for name, each in commands.items()
        if not each.receivers(SIGNAL("triggered(bool)")) + each.receivers(SIGNAL("triggered()"))
    ] == []
    keys = [key.toString() for each in commands.values() for key in each.shortcuts()]
    assert len(keys) == len(set(keys))


@pytest.fixture
def linux_lacking(monkeypatch):
    monkeypatch.setattr(system_libraries.sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    return lambda *gone: monkeypatch.setattr(
        system_libraries, "_loads", lambda name: name not in gone
    )


def test_a_missing_library_is_named_by_its_package_in_place_of_an_abort(linux_lacking):
    linux_lacking("libxcb-icccm.so.4", "libxcb-keysyms.so.1")
    with pytest.raises(InputError, match="apt install libxcb-icccm4 libxcb-keysyms1`"):
        launch.open_window()


def test_missing_sound_libraries_do_not_stop_the_window(linux_lacking):
    linux_lacking("libpulse.so.0")
    assert system_libraries.missing_for_window() is None
    assert "libpulse0" in system_libraries.missing_for_sound()


def test_no_display_is_said_plainly(linux_lacking, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    with pytest.raises(InputError, match="no display"):
        launch.open_window()
