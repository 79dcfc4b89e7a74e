"""Set up an environment when it is missing or stale, then start Tonguetip or its tests."""

import os
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
WINDOWS = os.name == "nt"
# Windows limits a path to 260 characters and torch's own files take 185, so keep this one short.
VENV = Path.home() / ".tonguetip" if WINDOWS else HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")


def run(*command: str | Path) -> bool:
    """Run a command with its output on standard error, and return whether it succeeded."""
    return not subprocess.call(command, cwd=HERE, stdout=sys.stderr)


def venv_works() -> bool:
    """Whether the environment runs. It may be half made, or its base Python may have gone."""
    check: list[str | Path] = [PYTHON, "-c", "import pip"]
    return PYTHON.exists() and not subprocess.run(check, capture_output=True).returncode


def set_up(extra: str) -> None:
    """Install the project with this extra, unless a stamp file shows that it is up to date."""
    inputs = b"".join((HERE / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    # An editable install points back to this folder, so moving the folder makes it stale.
    inputs += os.fsencode(HERE)
    stamp = VENV / f"installed{extra}"
    up_to_date = stamp.exists() and stamp.read_bytes() == inputs
    if up_to_date and (Path(sys.executable) == PYTHON or venv_works()):
        return
    print("Setting up Tonguetip. This takes a few minutes, once.", file=sys.stderr)
    if not venv_works() and not run(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit(f"Python cannot make {VENV}, for the reason above; mend that and start again.")
    quiet = () if sys.stderr.isatty() else ("-q",)
    # Prefer wheels, since a newer release with none for this system would need a compiler.
    options = (*quiet, "--prefer-binary", "-c", "constraints.txt")
    if not run(PYTHON, "-m", "pip", "install", *options, "-e", f".{extra}"):
        sys.exit("Set-up failed for the reason above; check the network and start again.")
    for path_file in VENV.glob("Lib/site-packages/*tonguetip.pth"):
        # Python on Windows may read this file in a legacy code page, and so miss a folder such
        # as José. `main` sets PYTHONPATH instead.
        path_file.unlink()
    run(PYTHON, "-m", "compileall", "-q", "core", "studio")
    for path in (stamp, VENV / "installed"):
        path.write_bytes(inputs)


def main(arguments: list[str]) -> None:
    testing = arguments[:1] == ["test"]
    try:
        set_up("[dev]" if testing else "")
    except KeyboardInterrupt:
        print("Stopped. Set-up will go on at the next start.", file=sys.stderr)
        sys.exit(130)
    if testing:
        os.chdir(HERE)
    # -P keeps the user's current folder off the import path.
    command = [str(PYTHON), "-P", "-m", "pytest" if testing else "studio", *arguments[testing:]]
    if WINDOWS:
        os.environ["PYTHONPATH"] = str(HERE)
        # Windows has no exec. Ctrl-C reaches both processes: ignore it, and let the child tidy up.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
