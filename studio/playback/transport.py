"""The buttons and keys that drive the player."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QSlider, QWidget

from studio.menus import SPEEDS
from studio.playback.player import FPS, Player
from studio.shell.actions import Actions
from studio.shell.controls import action_button, label, row, set_role
from studio.shell.fields import Choice
from studio.shell.icons import icon

_STEPS = ("rewind", "previous_frame", "next_frame", "slower", "faster")


def connect_player(actions: Actions, player: Player) -> None:
    def shift_speed(by: int) -> None:
        player.set_speed(SPEEDS[min(max(SPEEDS.index(player.speed) + by, 0), len(SPEEDS) - 1)])

    def show_state() -> None:
        name = "pause" if player.playing else "play"
        actions["play"].setText(f"&{name.title()}")
        actions["play"].setIcon(icon(name, "on_accent"))
        actions.enable(player.reel, "play", *_STEPS)
        actions.enable(player.reel and player.reel.stops, "previous_sound", "next_sound")

    actions.on(
        {
            "play": player.toggle,
            "rewind": partial(player.seek, 0.0),
            "previous_frame": partial(player.step_frames, -1),
            "next_frame": partial(player.step_frames, 1),
            "previous_sound": partial(player.step_sound, -1),
            "next_sound": partial(player.step_sound, 1),
            "loop": lambda: setattr(player, "looping", actions["loop"].isChecked()),
            "mute": lambda: player.set_muted(actions["mute"].isChecked()),
            "slower": partial(shift_speed, 1),
            "faster": partial(shift_speed, -1),
        }
    )
    actions["play"].setIconVisibleInMenu(False)
    player.changed.connect(show_state)
    show_state()


class Transport(QFrame):
    """A row of the named commands, the speed and the time, then `extra`."""

    def __init__(self, actions: Actions, player: Player, names: str, *extra: QWidget) -> None:
        super().__init__()
        set_role(self, "footer")
        self._player = player
        self.buttons = {
            name: action_button(actions[name], "round" if name == "play" else "")
            for name in names.split()
        }
        self.speed = Choice({speed: f"{speed:g}×" for speed in SPEEDS}, player.set_speed)
        self.speed.setMinimumContentsLength(2)
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Playback speed; the voice keeps its pitch")
        self._time = label(role="hint", wrap=False)
        self._time.setIndent(8)
        self._time.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        parts = (*self.buttons.values(), self.speed, self._time, *extra)
        layout = row(*parts, margins=(10, 6, 10, 6), spacing=2)
        layout.setStretchFactor(self._time, 1)
        self.setLayout(layout)
        player.moved.connect(self._show)
        player.changed.connect(self._show)

    def _show(self) -> None:
        self.speed.put(self._player.speed)
        self._time.setText(f"{self._player.time:.2f} / {self._player.duration:.2f} s")


class Scrubber(QSlider):
    def __init__(self, player: Player) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSingleStep(1000 // FPS)
        self.setPageStep(100)
        self.setAccessibleName("Time")
        self._player = player
        self.actionTriggered.connect(self._scrub)
        player.moved.connect(self._show)

    def _scrub(self) -> None:
        self._player.scrub(self.sliderPosition() / 1000)

    def _show(self, time: float) -> None:
        self.setMaximum(round(self._player.duration * 1000))
        self.setValue(round(time * 1000))
