"""The bar across the top: files and undo, the workspaces, present and export."""

from PySide6.QtWidgets import QFrame

from studio.bench import Bench
from studio.menus import WORKSPACES
from studio.shell.controls import action_button, row, set_role
from studio.shell.icons import icon


class Header(QFrame):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        set_role(self, "header")
        actions = bench.actions
        actions["export"].setIcon(icon("share", "on_accent"))
        actions["export"].setIconVisibleInMenu(False)
        self.tabs = {name: action_button(actions[name], "workspace", True) for name in WORKSPACES}
        self.export = action_button(actions["export"], "primary", named=True)
        files = (action_button(actions[name]) for name in ("open", "save", "undo", "redo"))
        present = action_button(actions["present"], "plain", named=True)
        layout = row(margins=(10, 6, 10, 6))
        layout.addLayout(row(*files, None, spacing=2), 1)
        layout.addLayout(row(*self.tabs.values(), spacing=4))
        layout.addLayout(row(None, present, self.export, spacing=8), 1)
        self.setLayout(layout)
