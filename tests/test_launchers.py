import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
needs_sh = pytest.mark.skipif(os.name == "nt", reason="these are shell scripts")


@pytest.fixture
def launcher_folder(tmp_path):
    """A folder with an awkward name that holds only the launchers and the files that they read."""
    folder = tmp_path / "José's lessons (new)"
    folder.mkdir()
    for name in ("run", "Tonguetip.command", "launch.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


def double_click(folder, python_script):
    """Run the macOS launcher from another folder, with this shell script as the only Python."""
    programs = folder.parent / "programs"
    programs.mkdir(exist_ok=True)
    (programs / "dirname").symlink_to(shutil.which("dirname"))
    (programs / "python3").write_text(f"#!/bin/sh\n{python_script}\n")
    (programs / "python3").chmod(0o755)
    return subprocess.run(
        [folder / "Tonguetip.command"],
        cwd=programs,
        env={"PATH": str(programs)},
        input="\n",
        capture_output=True,
        encoding="utf-8",
    )


@needs_sh
def test_with_the_wrong_python_the_right_one_is_named_and_the_message_waits(launcher_folder):
    result = double_click(launcher_folder, "exit 1")
    assert result.returncode == 2
    assert "install 3.13" in result.stderr and "Press Return" in result.stderr


@needs_sh
def test_a_set_up_that_fails_says_so_and_is_not_taken_for_done(launcher_folder):
    (launcher_folder / ".venv/bin").mkdir(parents=True)
    broken = launcher_folder / ".venv/bin/python"
    broken.write_text('#!/bin/sh\n[ "$2" = "import pip" ]\n')
    broken.chmod(0o755)
    result = double_click(launcher_folder, f'exec "{sys.executable}" "$@"')
    assert result.returncode == 1
    assert "Set-up failed" in result.stderr and "Traceback" not in result.stderr
    assert not list(launcher_folder.glob(".venv/installed*"))


def test_each_launcher_has_the_line_ends_that_its_shell_needs():
    batch = (ROOT / "Tonguetip.bat").read_bytes()
    assert batch.isascii() and batch.count(b"\n") == batch.count(b"\r\n")
    assert not any(b"\r" in (ROOT / name).read_bytes() for name in ("run", "Tonguetip.command"))
