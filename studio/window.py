"""The main window: the header bar, the current workspace and the status bar."""

from dataclasses import replace
from functools import partial
from importlib import import_module

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QMainWindow,
    QSplitter,
    QStackedWidget,
)

from core.languages.accent import AccentCode
from core.lesson.files import SUFFIX
from core.lesson.lesson import Item, Utterance
from studio.context import AppContext
from studio.document import Document
from studio.drops import dropped_paths, workspace_for_file
from studio.folding import PanelFolding
from studio.header import HeaderBar
from studio.help import show_about, show_shortcuts
from studio.lesson.dictionary import DictionaryDialog
from studio.lesson.sound_player import ChartPlayer
from studio.lesson.workspace import LessonWorkspace
from studio.menus import MENUS, THEMES, WORKSPACES
from studio.playback.player import Player
from studio.playback.transport import connect_player
from studio.problems.log import ErrorLog
from studio.problems.report import ReportDialog
from studio.projects import ProjectController
from studio.shell.actions import ActionRegistry
from studio.shell.controls import column, pane
from studio.shell.dialogs import Dialog
from studio.shell.fields import commit_focused_field
from studio.shell.job_queue import JobQueue, LessonJobQueue
from studio.shell.message_bar import MessageBar
from studio.shell.settings import settings
from studio.shell.status import StatusBar
from studio.shell.theme import apply_theme
from studio.warning_sources import WarningSources
from studio.workspace import Workspace

ZOOM_STEP = 1.5
_USUAL_SIZE = QSize(1500, 920)
_WINDOW_FRAME = QSize(0, 40)  # room for a title bar, whose size is unknown until it is shown


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.commands = ActionRegistry(self, MENUS)
        self._apply_theme(str(settings().value("theme", "system")))
        self.document, self.messages, self.player = Document(self), MessageBar(), Player(self)
        self.status, self.error_log = StatusBar(), ErrorLog()
        self.context = AppContext(
            self,
            self.document,
            self.commands,
            self.messages,
            self.player,
            preview_jobs=JobQueue(self),
            import_jobs=LessonJobQueue(self),
            export_jobs=JobQueue(self),
            show_hint=self.status.show_hint,
            add_status=self.status.addPermanentWidget,
        )
        self.projects = ProjectController(self.context)
        self.workspaces: dict[str, Workspace] = {}
        self._stack = QStackedWidget()
        self._current_name = ""
        self._close_confirmed = False
        self._folding = PanelFolding(self.commands)
        self.header = HeaderBar(self.context)
        self.setCentralWidget(centre := pane(column(self.header, self._stack, spacing=0)))
        self.messages.float_over(centre)
        self.setStatusBar(self.status)
        self._connect_job_queues()
        self._connect_commands()
        self.document.about_to_load.connect(self._reset_for_new_lesson)
        self.document.changed.connect(self._refresh)
        self._refresh()

    def show_fitted(self) -> None:
        """Open as the window was left, or else as large as it should be on this screen."""
        room = self.screen().availableSize() - _WINDOW_FRAME
        self.resize(_USUAL_SIZE.boundedTo(room))
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        elif self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    @property
    def workspace(self) -> Workspace:
        return self.workspaces[self._current_name]

    def sound_player(self, dialog: Dialog, accent: AccentCode) -> ChartPlayer:
        """For the IPA chart, wherever in the window it is opened."""
        return ChartPlayer(self.context, dialog, accent)

    def _connect_job_queues(self) -> None:
        context = self.context
        for jobs in (context.import_jobs, context.export_jobs, self.player.audio_jobs):
            self.status.watch(jobs, jobs.cancel)
        stopped = "The preview was stopped. It starts again with your next change."
        self.status.watch(context.preview_jobs, partial(context.preview_jobs.fail, stopped))
        self.projects.file_jobs.warned.connect(self.messages.warn)
        own = (context.import_jobs, context.export_jobs, context.preview_jobs)
        for jobs in (*own, self.projects.file_jobs, self.player.audio_jobs, self.player.frame_jobs):
            jobs.failed.connect(self.messages.error)
        WarningSources(context)

    def _connect_commands(self) -> None:
        commands, undo_stack = self.commands, self.document.undo_stack
        connect_player(commands, self.player)
        commands.connect_handlers(
            {name: partial(self.document.select, workspace=name) for name in WORKSPACES}
        )
        commands.connect_handlers({name: partial(self._apply_theme, name) for name in THEMES})
        commands.connect_handlers(
            {
                "quit": self.close,
                "export": self._export,
                "choose_front": self._choose_front,
                "undo": undo_stack.undo,
                "redo": undo_stack.redo,
                "dictionary": lambda: DictionaryDialog(self.context),
                "curves": lambda: settings().setValue("curves", commands["curves"].isChecked()),
                "zoom_in": lambda: self.workspace.zoom(ZOOM_STEP),
                "zoom_out": lambda: self.workspace.zoom(1 / ZOOM_STEP),
                "zoom_fit": lambda: self.workspace.zoom(None),
                "shortcuts": partial(show_shortcuts, self, commands),
                "report": partial(ReportDialog, self, self.error_log),
                "about": partial(show_about, self),
            }
        )
        commands["curves"].setChecked(bool(settings().value("curves", False, bool)))
        undo_stack.indexChanged.connect(self._update_undo_actions)
        self._update_undo_actions()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._reapply_theme)

    def _export(self) -> None:
        from studio.export_dialog.dialog import ExportDialog

        workspace, lesson = self.workspaces["lesson"], self.document.lesson
        assert isinstance(workspace, LessonWorkspace)
        is_lesson = bool(lesson.items)
        if not is_lesson:
            word = Item(Utterance(self.document.test_words), pattern=("normal",))
            lesson = replace(lesson, items=(word,))
        selected = workspace.items.selected_ids
        ExportDialog(self.context, lesson, selected, self.document.name, is_lesson)

    def _choose_front(self) -> None:
        from studio.style.workspace import StyleWorkspace

        self.document.select(workspace="style")
        assert isinstance(self.workspace, StyleWorkspace)
        self.workspace.show_face()

    def _apply_theme(self, theme: str) -> None:
        theme = theme if theme in THEMES else THEMES[0]
        settings().setValue("theme", theme)
        self.commands[theme].setChecked(True)
        apply_theme(theme)

    def _reapply_theme(self) -> None:
        self._apply_theme(str(settings().value("theme")))

    def _update_undo_actions(self) -> None:
        undo_stack = self.document.undo_stack
        for name, text in (("undo", undo_stack.undoText()), ("redo", undo_stack.redoText())):
            self.commands[name].setText(f"&{name.title()} {text}".strip())
            self.commands.set_enabled(text, name)

    def _reset_for_new_lesson(self) -> None:
        self.context.import_jobs.cancel()
        self.messages.reset()
        self._current_name = ""

    def _refresh(self) -> None:
        self.setWindowTitle(f"{self.document.name}[*] – Tonguetip")
        self.setWindowModified(self.document.modified)
        if self.document.selection.workspace != self._current_name:
            self._switch_workspace(self.document.selection.workspace)
        self.commands.set_enabled(self.document.item, "present")
        self.workspace.refresh()

    def _switch_workspace(self, name: str) -> None:
        self.context.preview_jobs.cancel()
        self.player.load(None)
        # Workspaces are built on first use, so that the window opens sooner.
        if name not in self.workspaces:
            module = import_module(f"studio.{name}.workspace")
            self.workspaces[name] = getattr(module, f"{name.title()}Workspace")(self.context)
            self._stack.addWidget(self.workspaces[name])
            for splitter in self.workspaces[name].findChildren(QSplitter):
                if isinstance(state := settings().value(splitter.objectName()), QByteArray):
                    splitter.restoreState(state)
        self._current_name = name
        self.commands[name].setChecked(True)
        self.commands.set_enabled(False, "hold")
        for each in self.commands.menus.keys() & WORKSPACES:
            self.commands.set_menu_available(each, each == name)
        self._folding.set_workspace(name, self.workspace)
        self.commands.set_enabled(self.workspace.bottom_panel, "curves")
        self._stack.setCurrentWidget(self.workspace)
        self.workspace.activate()

    def event(self, event: QEvent) -> bool:
        """Let a focused button or combo box have the Space key, which is otherwise Play."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() == Qt.Key.Key_Space
            and isinstance(QApplication.focusWidget(), QAbstractButton | QComboBox)
        ):
            event.accept()
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped_paths(event)

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        if paths[0].suffix.lower() == SUFFIX:
            self.projects.open(paths[0])
        else:
            self.document.select(workspace=workspace_for_file(paths[0], self._current_name))
            self.workspace.open_dropped(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_focused_field()
        if self._close_confirmed or not self.projects.has_work_to_lose(closing=True):
            self._shut_down()
        else:
            event.ignore()
            self.projects.leave_lesson(self._close_without_asking, closing=True)

    def _close_without_asking(self) -> None:
        self._close_confirmed = True
        self.close()

    def _shut_down(self) -> None:
        settings().setValue("geometry", self.saveGeometry())
        for splitter in self._stack.findChildren(QSplitter):
            settings().setValue(splitter.objectName(), splitter.saveState())
        self.hide()
        self.player.pause()
        self.projects.shut_down()
        queues = self.findChildren(JobQueue)
        for jobs in queues:
            jobs.cancel()
        for jobs in queues:
            jobs.close()
