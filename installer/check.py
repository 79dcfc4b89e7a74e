"""`check.py PROGRAM` runs a built app's commands and window, so that a missing file shows.

It uses the American voice, which is downloaded on first use."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

WINDOW_SECONDS = 20
WORDS = "think\nship vs sheep\nthe 3 blorptastic reads\n"
# Each writes its last argument. Later commands read what earlier ones wrote.
COMMANDS = (
    ("say", "a fish", "--bare", "-o", "said.mp4"),
    ("say", "/θ/", "--bare", "--ground", "white", "-o", "frames/"),
    ("say", "pero", "--language", "es", "--voice", "none", "-o", "spanish.gif"),
    ("say", "bonjour", "--language", "fr", "--voice", "none", "-o", "french.png"),
    ("say", "你好", "--language", "zh", "--voice", "none", "-o", "mandarin.png"),
    ("say", "a fish", "--audio", "said.mp4", "--size", "640x360", "-o", "aligned.webm"),
    ("detect", "said.mp4", "--text", "a fish", "-o", "points.csv"),
    ("transfer", "cartoon", "said.mp4", "--size", "640x360", "-o", "moved.mp4"),
    ("rig", "{frame}", "-o", "layers.psd"),
    ("say", "key", "--style", "layers.psd", "--bare", "-o", "drawn.gif"),
    ("say", "key", "-o", "poses.pdf"),
    ("new", "--from", "words.txt", "--size", "640x360", "lesson.tonguetip"),
    *(("export", "lesson.tonguetip", "-o", f"lesson.{kind}") for kind in ("pptx", "html", "pdf")),
)


def check_window(program: Path, lesson: Path) -> None:
    """The window must stay open with the lesson, and log no error."""
    print("Opening the window", flush=True)
    environment = {**os.environ, "TONGUETIP_DATA": str(lesson.parent)}
    if sys.platform == "linux" and not environment.get("DISPLAY"):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    with suppress(subprocess.TimeoutExpired):
        subprocess.run([program, lesson], env=environment, timeout=WINDOW_SECONDS, check=False)
        sys.exit("The window did not stay open.")
    log = lesson.with_name("errors.log").read_text("utf-8", "replace")
    if "Traceback" in log:
        sys.exit(log)


def main(program: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "words.txt").write_text(WORDS, "utf-8")
        for command in COMMANDS:
            frame = min(folder.glob("frames/*.png"), default=folder).relative_to(folder)
            words = [word.format(frame=frame) for word in command]
            print(f"Making {words[-1]}", flush=True)
            # GitHub's Macs offer PyTorch a graphics processor that it cannot use.
            subprocess.run([program, *words, "--device", "cpu"], cwd=folder, check=True)
            if not (folder / words[-1]).exists():
                sys.exit(f"{words[-1]} was not written.")
        check_window(program, folder / "lesson.tonguetip")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
