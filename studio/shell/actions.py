"""Turn commands, declared as data, into actions and menus."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from studio.shell.fields import finish_typing
from studio.shell.icons import icon


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    icon: str = ""
    keys: str | QKeySequence.StandardKey = ""
    checkable: bool = False
    group: str = ""  # one command of a group is checked at a time


@dataclass(frozen=True)
class Menu:
    name: str
    text: str
    entries: tuple["Command | Menu | None", ...] = ()  # None is a line


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow, menus: Iterable[Menu]) -> None:
        self.menus: dict[str, QMenu] = {}
        self._window = window
        self._groups: dict[str, QActionGroup] = {}
        for menu in menus:
            window.menuBar().addMenu(self._menu(menu))

    def on(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        for name, handler in handlers.items():
            self[name].triggered.connect(finish_typing)
            self[name].triggered.connect(lambda _=False, handler=handler: handler())

    def enable(self, enabled: object, *names: str) -> None:
        for name in names:
            self[name].setEnabled(bool(enabled))

    def offer_menu(self, name: str, offered: bool) -> None:
        """A menu that is not offered is hidden, and its keys do nothing."""
        self.menus[name].menuAction().setVisible(offered)
        for action in self.menus[name].actions():
            action.setEnabled(offered)

    def popup(self, *names: str | None) -> QMenu:
        menu = QMenu(self._window)
        for name in names:
            menu.addAction(self[name]) if name else menu.addSeparator()
        return menu

    def _menu(self, declared: Menu) -> QMenu:
        menu = self.menus[declared.name] = QMenu(declared.text, self._window)
        for entry in declared.entries:
            if isinstance(entry, Menu):
                menu.addMenu(self._menu(entry))
            elif entry:
                menu.addAction(self._action(entry))
            else:
                menu.addSeparator()
        return menu

    def _action(self, command: Command) -> QAction:
        action = self[command.name] = QAction(command.text, self._window)
        action.setCheckable(command.checkable or bool(command.group))
        if command.icon:
            action.setIcon(icon(command.icon))
        if isinstance(command.keys, str):
            action.setShortcut(QKeySequence(command.keys))
        else:
            action.setShortcuts(command.keys)
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            action.setToolTip(f"{action.iconText()}  ({keys})")
        if command.group:
            self._groups.setdefault(command.group, QActionGroup(self._window)).addAction(action)
        return action
