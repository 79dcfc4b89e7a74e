"""What the app's programs run: the `tonguetip` command, in the environment that it expects."""

import multiprocessing
import os
import sys
from pathlib import Path


def restore_environment() -> None:
    """Keep the app's libraries from the programs that it starts, such as a file manager."""
    os.environ.pop("QT_PLUGIN_PATH", None)
    os.environ.pop("QML2_IMPORT_PATH", None)
    if sys.platform == "linux":
        del os.environ["LD_LIBRARY_PATH"]
        if users_own := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = users_own
        # The app's own child processes must then set the path for themselves.
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    restore_environment()
    if sys.stdout is None or sys.stderr is None:  # Windows gives the window no console.
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    # The app has no pip to fetch these with, so it carries them.
    os.environ.setdefault("TONGUETIP_FACE_MODELS", str(Path(__file__).with_name("face-models")))
    multiprocessing.freeze_support()
    from studio.cli import main

    sys.exit(main())
