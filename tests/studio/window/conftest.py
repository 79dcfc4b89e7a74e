"""A person at the window: real mouse and key events, and patience for the workers."""

import time
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit

from core.animation.built_in import built_in_clip
from core.media.picture import flatten, write_png
from core.pipeline.styles import load_style
from core.project.lesson import Appearance, Item, Lesson, Speech, Utterance
from core.render.rig import build_rig
from core.runtime import downloads
from core.tract.pose import Pose
from studio.shell.worker import Lane
from studio.window import Window

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
SMALL = Lesson(speech=Speech(voice="none"), appearance=Appearance(view="side", size=(320, 240)))


class Person:
    def __init__(self, size=(1000, 640)):
        self.window = Window()
        self.window.resize(*size)
        self.window.show()
        self.document, self.player = self.window.document, self.window.player
        self.focus(self.window)

    @property
    def lesson(self):
        return self.document.lesson

    @property
    def space(self):
        return self.window.workspace

    @property
    def notice(self):
        return self.window.notice.text

    @property
    def dialog(self):
        self.until(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    def begin(self, *texts, **fields):
        """A small, silent lesson of these items."""
        items = tuple(Item(Utterance(text), pattern=("normal",)) for text in texts)
        self.document.start(replace(SMALL, items=items, **fields))
        self.settle()

    def until(self, happened, seconds=60):
        deadline = time.monotonic() + seconds
        while not happened():
            assert time.monotonic() < deadline, f"waited in vain; the window says {self.notice!r}"
            self.pass_time()

    def pass_time(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.004)

    def settle(self):
        """Wait for every worker but the one that draws frames of something playing."""
        lanes = self.window.findChildren(Lane)
        endless = self.player.pictures
        self.pass_time()
        self.until(
            lambda: (
                not any(
                    each.busy for each in lanes if each is not endless or not self.player.playing
                )
            )
        )

    def focus(self, widget):
        widget.window().activateWindow()
        QTest.qWaitForWindowActive(widget.window(), 500)
        if not widget.isWindow():
            widget.setFocus()

    def press(self, keys, on=None):
        self.focus(on or QApplication.activeModalWidget() or self.window)
        QTest.keySequence(on or QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.settle()

    def type(self, field, text):
        self.focus(field)
        field.selectAll()
        for letter in text:
            QTest.sendKeyEvent(QTest.KeyAction.Click, field, Qt.Key.Key_unknown, letter, PLAIN)
        self.settle()

    def click(self, widget, at=None, held=PLAIN):
        assert widget.isVisible() and widget.isEnabled()
        if at is None and isinstance(widget, QAbstractButton):
            at = QPoint(10, widget.height() // 2)
        QTest.mouseClick(widget, LEFT, held, _point(widget.rect().center() if at is None else at))
        self.settle()

    def double_click(self, widget, at):
        QTest.mouseDClick(widget, LEFT, PLAIN, _point(at))
        self.settle()

    def drag(self, widget, start, end, steps=3):
        start, end = QPointF(_point(start)), QPointF(_point(end))
        QTest.mousePress(widget, LEFT, PLAIN, start.toPoint())
        for step in range(1, steps + 1):
            QTest.mouseMove(widget, (start + (end - start) * step / steps).toPoint())
            self.pass_time()
        QTest.mouseRelease(widget, LEFT, PLAIN, end.toPoint())
        self.settle()

    def drag_handle(self, name, dx, dy):
        canvas = self.space.canvas
        start = canvas.to_widget(canvas.handle(name).place)
        self.drag(canvas, start, start + (dx, dy))

    def click_row(self, rows, wanted, held=PLAIN):
        index = rows.model().index([wanted in (row.id, row.title) for row in rows.rows].index(True))
        rows.scrollTo(index)
        self.click(rows.viewport(), rows.visualRect(index).center(), held)

    def open_tab(self, name):
        bar = self.space.tabs.tabBar()
        self.click(
            bar, bar.tabRect([bar.tabText(n) for n in range(bar.count())].index(name)).center()
        )

    def choose(self, choice, text):
        self.click(choice)
        view = choice.view()
        index = view.model().index(choice.findText(text), 0)
        view.setCurrentIndex(index)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def answer(self, text):
        self.click(
            next(each for each in self.dialog.findChildren(QAbstractButton) if each.text() == text)
        )

    def will_choose(self, path):
        """Type this into the next file dialog, which has an event loop of its own."""

        def fill():
            dialog = QApplication.activeModalWidget()
            if not isinstance(dialog, QFileDialog):
                QTimer.singleShot(5, fill)
                return
            name = dialog.findChild(QLineEdit, "fileNameEdit")
            name.setText(str(path))
            QTest.keyClick(name, Qt.Key.Key_Return)

        QTimer.singleShot(0, fill)

    def drop(self, *paths, on=None):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        details = (Qt.DropAction.CopyAction, files, LEFT, PLAIN)
        QApplication.sendEvent(on or self.window, QDragEnterEvent(QPointF(5, 5), *details))
        QApplication.sendEvent(on or self.window, QDropEvent(QPointF(5, 5), *details))
        self.settle()

    def export(self, target, path, **choices):
        self.press("Ctrl+E")
        self.click_row(self.dialog.targets, target)
        for name, text in choices.items():
            self.choose(getattr(self.dialog, name), text)
        self.will_choose(path)
        self.answer("Export…")

    def bar(self, row, word, number=0):
        """A bar of the timeline and the pixel at its middle."""
        timeline = self.space.timeline
        bar = [each for each in timeline.tiers.bars if (each.row, each.word) == (row, word)][number]
        return bar, timeline.pixel((bar.start + bar.end) / 2, row)

    def still(self, time):
        """What the workspace's preview shows at this time."""
        self.player.scrub(time)
        self.settle()
        return getattr(self.space, "speaking", self.space).preview.picture

    def leave(self):
        while dialog := QApplication.activeModalWidget():
            dialog.reject()
        self.window.bench.exports.cancel()
        self.until(lambda: not self.window.bench.exports.busy)
        self.document.mark_saved(self.lesson, None)
        self.window.close()
        self.window.deleteLater()
        self.pass_time()


def _point(place):
    if isinstance(place, QPointF):
        return place.toPoint()
    return place if isinstance(place, QPoint) else QPoint(round(place[0]), round(place[1]))


@pytest.fixture
def arrive(qtbot):
    """Opens a window and gives the person at it."""
    people = []

    def opened():
        people.append(Person())
        return people[-1]

    yield opened
    for each in people:
        each.leave()


@pytest.fixture
def person(arrive):
    return arrive()


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(download):
        raise downloads.Offline("The voice could not be downloaded, so this is silent.")

    monkeypatch.setattr(downloads, "_blocks", refuse)


@pytest.fixture(scope="session")
def drawing(qapp, tmp_path_factory):
    """A flat picture of a head, as an artist would bring one, and where its points truly are."""
    rig, path = (
        build_rig(load_style("textbook"), (420, 420)),
        tmp_path_factory.mktemp("art") / "head.png",
    )
    write_png(flatten(rig.draw(Pose())), path)
    return path, rig.shape(Pose()).points


@pytest.fixture(scope="session")
def scan(qapp, tmp_path_factory):
    """Rest, /k/ and rest as a scanner would show them: small, grey, blurred, with black air."""
    rig, path = (
        build_rig(load_style("textbook"), (272, 272)),
        tmp_path_factory.mktemp("mri") / "scan.avi",
    )
    rest, k = (built_in_clip(symbol).pose.vector() for symbol in ("rest", "k"))
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 25, (84, 84))
    for share in (0, 0.2, 0.6, 1, 1, 1, 0.6, 0.2, 0):
        colour = flatten(rig.draw(Pose.from_vector(rest + share * (k - rest)))).astype(int)
        flesh = (colour[..., 2] - colour[..., 0] > 14) * (260 - colour[..., 1] // 1.5)
        grey = cv2.resize(
            np.pad(flesh, 30).astype(np.uint8), (84, 84), interpolation=cv2.INTER_AREA
        )
        video.write(cv2.cvtColor(cv2.GaussianBlur(grey, (0, 0), 0.7), cv2.COLOR_GRAY2BGR))
    video.release()
    return path
