"""A check for .ci/wheel. `window.py PROJECT FILM` succeeds if the film made by the installed
package moves, and the installed window shows the project's first picture."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

import studio.cli
from core.media.clip import read_clip
from core.media.picture import Picture
from studio.playback.picture_view import PictureView

project, film = sys.argv[1:]
assert Path(studio.cli.__file__).is_relative_to(sys.prefix), "this is the checkout's code"
assert len({frame.picture.tobytes() for frame in read_clip(film)}) > 10, "the film stands still"


def shown(view: PictureView, picture: Picture) -> None:
    print(f"The installed window shows a picture of {picture.shape[1]}x{picture.shape[0]}.")
    QApplication.closeAllWindows()


PictureView.set_picture = shown
sys.exit(studio.cli.main([project]))
