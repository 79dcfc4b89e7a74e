import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from installer import check

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("indexers", [(), ("update-desktop-database",)])
def test_the_linux_app_joins_the_menu_from_any_folder_and_leaves_it(tmp_path, indexers):
    needed = ("cat", "cp", "dirname", "ln", "mkdir", "rm", "update-mime-database", *indexers)
    if sys.platform != "linux" or not all(map(shutil.which, needed)):
        pytest.skip("needs a Linux desktop's programs")
    app, home, programs = tmp_path / "José's apps (100%)", tmp_path / "home", tmp_path / "bin"
    programs.mkdir()
    for name in needed:
        (programs / name).symlink_to(shutil.which(name))
    shutil.copytree(ROOT / "installer/linux", app)
    (app / "_internal").mkdir()
    (app / "_internal/resources").symlink_to(ROOT / "resources")
    (app / "tonguetip").touch()
    environment = {"HOME": str(home), "PATH": str(programs)}
    share, command = home / ".local/share", home / ".local/bin/tonguetip"

    subprocess.run([app / "add-to-menu"], env=environment, check=True, capture_output=True)
    assert command.resolve() == app / "tonguetip"
    assert "application/x-tonguetip:*.tonguetip" in (share / "mime/globs2").read_text()
    if indexers:
        assert "x-tonguetip=tonguetip" in (share / "applications/mimeinfo.cache").read_text()

    subprocess.run([app / "add-to-menu", "--remove"], env=environment, check=True)
    assert not list(home.rglob("*tonguetip*"))


@pytest.mark.skipif(sys.platform == "win32", reason="a shell script stands for the app")
@pytest.mark.parametrize(
    ("script", "complaint"),
    [("exit 0", "did not stay open"), ("echo Traceback > $LOG; exec sleep 60", "Traceback")],
)
def test_the_check_fails_a_window_that_closes_or_logs_an_error(
    tmp_path, monkeypatch, script, complaint
):
    monkeypatch.setattr(check, "WINDOW_SECONDS", 2)
    program = tmp_path / "tonguetip"
    program.write_text(f"#!/bin/sh\nLOG=$TONGUETIP_DATA/errors.log\n{script}\n")
    program.chmod(0o755)
    with pytest.raises(SystemExit, match=complaint):
        check.check_window(program, tmp_path / "lesson.tonguetip")
