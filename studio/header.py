"""The bar at the top of the window: file and undo buttons, workspace tabs, Present and Export."""

from PySide6.QtWidgets import QFrame

from studio.context import AppContext
from studio.menus import WORKSPACES
from studio.shell.controls import action_button, row, set_role
from studio.shell.icons import icon


class HeaderBar(QFrame):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        set_role(self, "header")
        actions = context.actions
        actions["export"].setIcon(icon("share", "on_accent"))
        actions["export"].setIconVisibleInMenu(False)
        self.tabs = {name: action_button(actions[name], "workspace", True) for name in WORKSPACES}
        self.export = action_button(actions["export"], "primary", with_text=True)
        files = (action_button(actions[name]) for name in ("open", "save", "undo", "redo"))
        present = action_button(actions["present"], "plain", with_text=True)
        layout = row(margins=(10, 6, 10, 6))
        layout.addLayout(row(*files, None, spacing=2), 1)
        layout.addLayout(row(*self.tabs.values(), spacing=4))
        layout.addLayout(row(None, present, self.export, spacing=8), 1)
        self.setLayout(layout)
