"""New, open, save, autosave and recovery: nothing replaces a lesson with unsaved work unasked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from core.project.autosave import Autosave, Recovery, abandoned
from core.project.examples import Example, examples, open_example
from core.project.files import SUFFIX, open_lesson
from core.project.lesson import Lesson
from core.runtime.progress import Progress
from studio.bench import Bench
from studio.shell.choosers import choose_file, choose_target
from studio.shell.dialogs import ask
from studio.shell.settings import recent_files, remember_file, settings
from studio.shell.worker import Lane

AUTOSAVE_MS = 1500
KIND = "Tonguetip lesson"

Then = Callable[[], object]


class Projects(QObject):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.window)
        self._bench, self._document = bench, bench.document
        self.disk = Lane(self)
        self._autosave = Autosave()
        self._kept: Lesson | None = None  # what the autosave holds
        self._due = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._due.timeout.connect(self._keep)
        self._document.changed.connect(self._schedule)
        bench.actions.on(
            {
                "new": lambda: self.leave(lambda: self._document.start(Lesson())),
                "open": self._choose,
                "save": self.save,
                "save_as": self.save_as,
            }
        )
        bench.actions.menus["recent"].aboutToShow.connect(self._list_recent)
        bench.actions.menus["examples"].aboutToShow.connect(self._list_examples)

    def begin(self, project: Path | None) -> None:
        """What the window opens with."""
        if project:
            self.open(project)
        elif not settings().value("launched", False, bool) and examples():
            self.open_example(examples()[0])
        settings().setValue("launched", True)
        self.disk.queue(lambda _: abandoned(), self._offer)

    def open(self, path: Path) -> None:
        self._load(partial(open_lesson, path), path, then=partial(remember_file, path))

    def open_example(self, example: Example) -> None:
        self._load(lambda _: open_example(example), None)

    def save(self, then: Then | None = None) -> None:
        if self._document.path:
            self._write(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        name = self._document.name
        if path := choose_target(self._bench.window, "Save the lesson", KIND, SUFFIX, name):
            self._write(path, then)

    def leave(self, then: Then) -> None:
        """Do `then` once the open lesson is saved, or the person has let it go."""
        if not self._document.modified:
            then()
            return
        ask(
            self._bench.window,
            f"Save the changes to “{self._document.name}”?",
            "They will be lost if you do not save them.",
            {"Save": partial(self.save, then), "Don’t Save": then, "Cancel": None},
        )

    def finish(self) -> None:
        """The window is closing, and its work is saved or let go."""
        self._due.stop()
        self.disk.close()
        self._autosave.discard()

    def _load(
        self,
        read: Callable[[Progress], Lesson],
        path: Path | None,
        saved: bool = True,
        then: Then | None = None,
    ) -> None:
        """The file is read before anything is asked, so a bad one leaves all as it was."""
        warnings: list[str] = []

        def start(lesson: Lesson) -> None:
            self._document.start(lesson, path, saved)
            for warning in warnings:
                self._bench.notice.warn(warning)
            if then:
                then()

        def work(progress: Progress) -> Lesson:
            warnings.clear()
            return read(Progress(progress.report, warnings.append))

        def start_if_free(lesson: Lesson) -> None:
            if self._document.modified:
                # Read again afterwards: saving may have changed this very file.
                self.leave(lambda: self.disk.queue(work, start))
            else:
                start(lesson)

        self.disk.queue(work, start_if_free)

    def _write(self, path: Path, then: Then | None) -> None:
        lesson, opened = self._document.lesson, self._document.openings
        self._kept = lesson

        def written(_: None) -> None:
            remember_file(path)
            if self._document.openings == opened:
                self._kept = None
                self._document.mark_saved(lesson, path)
            self._bench.notice.dismiss_error()
            if then:
                self.leave(then)

        self.disk.queue(lambda _: self._autosave.save(lesson, path), written)

    def _schedule(self) -> None:
        if not self._due.isActive():
            self._due.start()

    def _keep(self) -> None:
        wanted = self._document.lesson if self._document.modified else None
        if wanted is self._kept:
            return
        if self.disk.busy:
            self._due.start()
            return
        self._kept, origin = wanted, self._document.path
        self.disk.queue(
            lambda _: self._autosave.write(wanted, origin) if wanted else self._autosave.discard(),
            lambda _: None,
            lambda cause: self._bench.notice.warn(f"Autosave failed, so save soon. {cause}"),
        )

    def _offer(self, recoveries: tuple[Recovery, ...]) -> None:
        if not recoveries:
            return
        newest = recoveries[0]

        def discard() -> None:
            newest.discard()
            self._offer(recoveries[1:])

        def adopt() -> None:
            lesson = self._kept = self._document.lesson
            self.disk.queue(
                lambda _: self._autosave.write(lesson, newest.origin), lambda _: newest.discard()
            )

        name = f"“{newest.origin.stem}”" if newest.origin else "a new lesson"
        ask(
            self._bench.window,
            f"Restore the unsaved work on {name}?",
            f"Tonguetip stopped before it was saved. It dates from {newest.saved_at:%d %B, %H:%M}.",
            {
                "Restore": partial(self._load, newest.open, newest.origin, False, adopt),
                "Discard": discard,
                "Not Now": None,
            },
        )

    def _choose(self) -> None:
        if path := choose_file(self._bench.window, "Open a lesson", {KIND: [SUFFIX]}):
            self.open(path)

    def _list_recent(self) -> None:
        menu = self._bench.actions.menus["recent"]
        menu.clear()
        for path in recent_files():
            text = f"{path.stem}  —  {path.parent.name}".replace("&", "&&")
            menu.addAction(text, partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent lessons").setEnabled(False)

    def _list_examples(self) -> None:
        menu = self._bench.actions.menus["examples"]
        menu.clear()
        for example in examples():
            menu.addAction(example.title.replace("&", "&&"), partial(self.open_example, example))
