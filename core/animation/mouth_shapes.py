"""A timeline as the nine cartoon mouth shapes of Rhubarb Lip Sync, in its TSV and JSON files.

A is shut, B nearly shut, C open, D wide open, E rounded, F puckered, G teeth on lip, H tongue
raised and X at rest. Times are whole hundredths of a second, as in Rhubarb's own files.
"""

import json
import math
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from core.animation.durations import release_time
from core.animation.holds import SHORTEST_PAUSE
from core.animation.timeline import Timeline
from core.phonetics.places import places_in
from core.phonetics.sounds import Sound
from core.runtime.errors import InputError
from core.runtime.files import atomic_write

# The shapes that a sound passes through. `_shape_by_features` serves for any other sound.
_SOUNDS_BY_SHAPES = {
    "A": "p b m",
    "B": "i iː ɪ",
    "C": "ɛ e æ ʌ ə ɜː eə",
    "D": "ɑ ɑː",
    "E": "ɔ ɔː ɒ ɝ ɚ",
    "F": "u uː ʊ y w ɸ β",
    "G": "f v ʋ",
    "H": "l",
    "BC": "ɪə",
    "CB": "eɪ",
    "CF": "əʊ",
    "DB": "aɪ",
    "DF": "aʊ",
    "EB": "ɔɪ",
    "EF": "oʊ",
    "FC": "ʊə",
}
SHAPES = {sound: shapes for shapes, row in _SOUNDS_BY_SHAPES.items() for sound in row.split()}
_GLOTTAL = ("h", "ʔ")  # these have no shape of their own, and take the next sound's
# A jump between these pairs looks abrupt without the third shape on the way.
_IN_BETWEEN = {"DA": "C", "DB": "C", "DG": "C", "CF": "E", "DF": "E"}
_GLIDE = 0.6  # the share of a diphthong that its first shape takes
# Hundredths of a second: the shortest lip contact, which covers a frame at 24 frames a second,
# and the length of an in-between shape.
_CONTACT, _PASSING = 5, 4


@dataclass(frozen=True)
class MouthCue:
    start: float
    end: float
    shape: str


def mouth_cues(timeline: Timeline) -> tuple[MouthCue, ...]:
    """The cues from 0 to the end, with no gap and never the same shape twice running."""
    track = ["X"] * max(1, math.floor(timeline.duration * 100 + 1e-6))

    def show(shape: str, start: int, end: int) -> None:
        span = slice(max(start, 0), end)
        track[span] = shape * len(track[span])

    contacts = []
    next_start, coming = math.inf, ""
    for phone in reversed(timeline.phones):  # backward, since the mouth anticipates
        joined = next_start - phone.end < SHORTEST_PAUSE
        start, end = round(phone.start * 100), round((next_start if joined else phone.end) * 100)
        shapes = SHAPES.get(phone.symbol) or _shape_by_features(phone.sound)
        if phone.symbol in _GLOTTAL and joined and coming not in "AG":
            shapes = coming
        turn = start + round(_GLIDE * (end - start))
        if shapes == "A" and release_time(phone) < phone.end:
            shapes, turn = "A" + (coming if joined else "B"), round(release_time(phone) * 100)
        next_start, coming = phone.start, shapes[0]
        show(shapes[0], start, turn)
        show(shapes[-1], turn, end)
        if shapes[0] in "AG":
            contacts.append((shapes[0], end if len(shapes) == 1 else turn))
    for shape, end in contacts:
        show(shape, end - _CONTACT, end)

    for (first, start, join), (second, _, end) in pairwise(_runs(track)):
        if first + second in _IN_BETWEEN and join - start > 2.5 * _PASSING:
            show(_IN_BETWEEN[first + second], join - _PASSING, join)
        elif second + first in _IN_BETWEEN and end - join > 2.5 * _PASSING:
            show(_IN_BETWEEN[second + first], join, join + _PASSING)
    return tuple(MouthCue(start / 100, end / 100, shape) for shape, start, end in _runs(track))


def write_mouth_shapes(timeline: Timeline, path: Path, sound_file: str = "") -> None:
    """Write the format that the path's ending names. The JSON names `sound_file` as its sound."""
    cues = mouth_cues(timeline)
    if path.suffix.lower() == ".json":
        document = {
            "metadata": {"soundFile": sound_file, "duration": cues[-1].end},
            "mouthCues": [{"start": cue.start, "end": cue.end, "value": cue.shape} for cue in cues],
        }
        text = json.dumps(document, indent=2)
    elif path.suffix.lower() in (".tsv", ".txt"):
        rows = [*((cue.start, cue.shape) for cue in cues), (cues[-1].end, "X")]
        text = "\n".join(f"{time:.2f}\t{shape}" for time, shape in rows)
    else:
        raise InputError(f"Mouth shapes cannot be written to {path}; end it in .tsv or .json.")
    with atomic_write(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8", newline="\n")


def _shape_by_features(sound: Sound) -> str:
    places = places_in(sound.place)
    if "bilabial" in places:
        return "F" if sound.manner in ("fricative", "approximant") else "A"
    if sound.height is None:
        return "G" if "labiodental" in places else "F" if "labialised" in sound.features else "B"
    if sound.rounded:
        return "F" if sound.height > 0.7 else "E"
    return "B" if sound.height > 0.7 else "C" if sound.height > 0.05 else "D"


def _runs(track: list[str]) -> list[tuple[str, int, int]]:
    runs, start = [], 0
    for shape, run in groupby(track):
        runs.append((shape, start, start := start + len(list(run))))
    return runs
