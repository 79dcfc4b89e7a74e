"""Set up .venv beside this file when it is missing or stale, then start Tonguetip or its tests."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str) -> None:
    # The folder is part of the recipe because the install points back to it.
    recipe = b"".join((HERE / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    recipe += os.fsencode(HERE)
    stamp = VENV / f"installed{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == recipe:
        return
    print("Setting up Tonguetip. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists() and subprocess.call(
        [sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr
    ):
        PYTHON.unlink(missing_ok=True)
        sys.exit("Python could not make an environment; on Debian or Ubuntu, install python3-venv.")
    install = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "-q",
        "-c",
        "constraints.txt",
        "-e",
        f".{extra}",
    ]
    if subprocess.call(install, cwd=HERE, stdout=sys.stderr):
        sys.exit("Set-up failed for the reason above; check the network and run this again.")
    subprocess.call([PYTHON, "-m", "compileall", "-q", "core", "studio"], cwd=HERE)
    for done in (stamp, VENV / "installed"):
        done.write_bytes(recipe)


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    set_up("[dev]" if testing else "")
    if testing:
        os.chdir(HERE)
    # -P keeps the user's current folder off the import path.
    command = [str(PYTHON), "-P", "-m", "pytest" if testing else "studio", *arguments[testing:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
