import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(
    sys.platform != "linux"
    or not all(map(shutil.which, ("update-mime-database", "update-desktop-database"))),
    reason="needs a Linux desktop's programs",
)
def test_the_linux_app_joins_the_menu_from_any_folder_and_leaves_it(tmp_path):
    app, home = tmp_path / "José's apps (100%)", tmp_path / "home"
    shutil.copytree(ROOT / "installer/linux", app)
    (app / "_internal").mkdir()
    (app / "_internal/resources").symlink_to(ROOT / "resources")
    (app / "tonguetip").touch()
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    share, command = home / ".local/share", home / ".local/bin/tonguetip"

    subprocess.run([app / "add-to-menu"], env=environment, check=True, capture_output=True)
    assert command.resolve() == app / "tonguetip"
    assert "application/x-tonguetip:*.tonguetip" in (share / "mime/globs2").read_text()
    assert "x-tonguetip=tonguetip.desktop" in (share / "applications/mimeinfo.cache").read_text()

    subprocess.run([app / "add-to-menu", "--remove"], env=environment, check=True)
    assert not list(home.rglob("*tonguetip*"))
