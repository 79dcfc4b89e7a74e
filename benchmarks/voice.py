"""What the voice costs: `python -m benchmarks.voice`. Downloads the default voices if need be."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import get_args

from core.animation.timing import plan_timeline
from core.phonetics.words import Accent
from core.speech.synthesis import speak
from core.speech.voices import choose_voice
from core.training.voice_material import SENTENCES


def seconds_to_say(*options: str) -> float:
    """The best of three whole processes."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "studio", "say", "think", "-o", Path(folder) / "a.mp4"]
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run([*map(str, command), *options], check=True, capture_output=True)
            times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    for accent in get_args(Accent):
        voice, timeline = choose_voice(None, accent), plan_timeline(" ".join(SENTENCES[:5]), accent)
        spoken = seconds_to_say("--accent", accent)
        silent = seconds_to_say("--accent", accent, "--voice", "none")
        start = time.perf_counter()
        speak(timeline, voice)
        share = (time.perf_counter() - start) / timeline.duration
        print(
            f"{voice.name}: one word in {spoken:.2f} s, {spoken / silent:.2f} times the silent "
            f"{silent:.2f} s; sentences in {share:.2f} of their length"
        )


if __name__ == "__main__":
    main()
