"""New, open, save, autosave and recovery. The user is always asked before unsaved work is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from core.lesson.autosave import Autosave, Recovery, abandoned_autosaves
from core.lesson.examples import ExampleLesson, examples, open_example
from core.lesson.files import SUFFIX, open_lesson
from core.lesson.lesson import Lesson
from core.runtime.progress import Progress
from studio.context import AppContext
from studio.shell.dialogs import ask
from studio.shell.file_dialogs import choose_file, choose_save_path
from studio.shell.job_queue import JobQueue
from studio.shell.settings import add_recent_file, recent_files, settings

AUTOSAVE_MS = 1500
_FILE_TYPE = "Tonguetip lesson"

_Callback = Callable[[], object]


class ProjectController(QObject):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context.window)
        self._context, self._document = context, context.document
        self.file_jobs = JobQueue(self)
        self._autosave = Autosave()
        self._autosaved: Lesson | None = None  # The lesson in the autosave file.
        self._autosave_timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._autosave_timer.timeout.connect(self._write_autosave)
        self._document.changed.connect(self._schedule_autosave)
        context.actions.connect_handlers(
            {
                "new": lambda: self.maybe_save(lambda: self._document.load(Lesson())),
                "open": self._choose_and_open,
                "save": self.save,
                "save_as": self.save_as,
            }
        )
        context.actions.menus["recent"].aboutToShow.connect(self._fill_recent_menu)
        context.actions.menus["examples"].aboutToShow.connect(self._fill_examples_menu)

    def start_up(self, project: Path | None) -> None:
        """Open `project`, or an example on the first launch, and offer to restore unsaved work."""
        if project:
            self.open(project)
        elif not settings().value("launched", False, bool) and examples():
            self.open_example(examples()[0])
        settings().setValue("launched", True)
        self.file_jobs.submit(lambda _: abandoned_autosaves(), self._offer_recovery)

    def open(self, path: Path) -> None:
        self._load(partial(open_lesson, path), path, then=partial(add_recent_file, path))

    def open_example(self, example: ExampleLesson) -> None:
        self._load(lambda _: open_example(example), None)

    def save(self, then: _Callback | None = None) -> None:
        if self._document.path:
            self._write(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: _Callback | None = None) -> None:
        name = self._document.name
        if path := choose_save_path(
            self._context.window, "Save the lesson", _FILE_TYPE, SUFFIX, name
        ):
            self._write(path, then)

    def maybe_save(self, then: _Callback) -> None:
        """Call `then` once the open lesson is saved or the user has chosen to discard the
        changes."""
        if not self._document.modified:
            then()
            return
        ask(
            self._context.window,
            f"Save the changes to “{self._document.name}”?",
            "They will be lost if you do not save them.",
            {"Save": partial(self.save, then), "Don’t Save": then, "Cancel": None},
        )

    def shut_down(self) -> None:
        """Stop autosaving and delete the autosave. Call this once the work is saved or
        discarded."""
        self._autosave_timer.stop()
        self.file_jobs.close()
        self._autosave.discard()

    def _load(
        self,
        read: Callable[[Progress], Lesson],
        path: Path | None,
        saved: bool = True,
        then: _Callback | None = None,
    ) -> None:
        """Read a lesson and make it the open one.

        Reading comes before asking about unsaved changes, so that a bad file changes nothing."""
        warnings: list[str] = []

        def install(lesson: Lesson) -> None:
            self._document.load(lesson, path, saved)
            for warning in warnings:
                self._context.messages.warn(warning)
            if then:
                then()

        def work(progress: Progress) -> Lesson:
            warnings.clear()
            return read(Progress(progress.report, warnings.append))

        def install_after_asking(lesson: Lesson) -> None:
            if self._document.modified:
                # Read the file again afterwards, since saving may have overwritten it.
                self.maybe_save(lambda: self.file_jobs.submit(work, install))
            else:
                install(lesson)

        self.file_jobs.submit(work, install_after_asking)

    def _write(self, path: Path, then: _Callback | None) -> None:
        lesson, load_count = self._document.lesson, self._document.load_count
        self._autosaved = lesson

        def on_written(_: None) -> None:
            add_recent_file(path)
            if self._document.load_count == load_count:
                self._autosaved = None
                self._document.mark_saved(lesson, path)
            self._context.messages.dismiss_error()
            if then:
                self.maybe_save(then)

        self.file_jobs.submit(lambda _: self._autosave.save(lesson, path), on_written)

    def _schedule_autosave(self) -> None:
        if not self._autosave_timer.isActive():
            self._autosave_timer.start()

    def _write_autosave(self) -> None:
        wanted = self._document.lesson if self._document.modified else None
        if wanted is self._autosaved:
            return
        if self.file_jobs.busy:
            self._autosave_timer.start()
            return
        self._autosaved, origin = wanted, self._document.path
        self.file_jobs.submit(
            lambda _: self._autosave.write(wanted, origin) if wanted else self._autosave.discard(),
            lambda _: None,
            lambda message: self._context.messages.warn(
                f"Autosave failed, so save soon. {message}"
            ),
        )

    def _offer_recovery(self, recoveries: tuple[Recovery, ...]) -> None:
        if not recoveries:
            return
        newest = recoveries[0]

        def discard() -> None:
            newest.discard()
            self._offer_recovery(recoveries[1:])

        def take_over_autosave() -> None:
            lesson = self._autosaved = self._document.lesson
            self.file_jobs.submit(
                lambda _: self._autosave.write(lesson, newest.origin), lambda _: newest.discard()
            )

        name = f"“{newest.origin.stem}”" if newest.origin else "a new lesson"
        ask(
            self._context.window,
            f"Restore the unsaved work on {name}?",
            f"Tonguetip stopped before it was saved. It dates from {newest.saved_at:%d %B, %H:%M}.",
            {
                "Restore": partial(
                    self._load, newest.open, newest.origin, False, take_over_autosave
                ),
                "Discard": discard,
                "Not Now": None,
            },
        )

    def _choose_and_open(self) -> None:
        if path := choose_file(self._context.window, "Open a lesson", {_FILE_TYPE: [SUFFIX]}):
            self.open(path)

    def _fill_recent_menu(self) -> None:
        menu = self._context.actions.menus["recent"]
        menu.clear()
        for path in recent_files():
            text = f"{path.stem}  —  {path.parent.name}".replace("&", "&&")
            menu.addAction(text, partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent lessons").setEnabled(False)

    def _fill_examples_menu(self) -> None:
        menu = self._context.actions.menus["examples"]
        menu.clear()
        for example in examples():
            menu.addAction(example.title.replace("&", "&&"), partial(self.open_example, example))
