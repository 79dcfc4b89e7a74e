"""MRI clips of sentences with their text, split by speaker and by sentence."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.languages.en.accents import AMERICAN
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.training.detector.mri import HELD_OUT_SPEAKERS
from core.training.movement.curves import Curves, tracked_curves
from core.vision.track import track_clip

FOLDER = Path("mri", "sentences")
ACCENT = AMERICAN
FPS = 23.0  # that of the scans
HELD_OUT_EVERY = 4  # every fourth sentence of the list is left out of the fit


@dataclass(frozen=True)
class Reading:
    """One speaker's clip of one sentence."""

    path: Path
    speaker: str
    text: str
    held_out_sentence: bool

    @property
    def is_fitted(self) -> bool:
        return not self.held_out_sentence and self.speaker not in HELD_OUT_SPEAKERS

    @property
    def is_tested(self) -> bool:
        return self.held_out_sentence and self.speaker in HELD_OUT_SPEAKERS


def readings(data: Path) -> list[Reading]:
    """The clips SPEAKER_NUMBER.mp4 of each sentence that sentences.tsv lists."""
    table = data / FOLDER / "sentences.tsv"
    if not table.is_file():
        raise InputError(f"{data} has no {FOLDER / table.name}; name the data folder.")
    lines = table.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    if not all(row.get("number") and row.get("text") for row in rows):
        raise InputError(f"{table} needs a number and a text in each row, under those headings.")
    clips = sorted(table.parent.glob("*_*.mp4"))
    return [
        Reading(clip, clip.stem.partition("_")[0], row["text"], index % HELD_OUT_EVERY == 0)
        for index, row in enumerate(rows)
        for clip in clips
        if clip.stem.partition("_")[2] == row["number"]
    ]


def tracked_readings(
    wanted: Sequence[Reading], progress: Progress, device: str
) -> dict[Reading, Curves]:
    curves = {}
    for number, reading in enumerate(wanted):
        step = progress.within(number / len(wanted), (number + 1) / len(wanted))
        curves[reading] = tracked_curves(track_clip(reading.path, step, device), str(reading.path))
    return curves
