"""Reads videos of people speaking as training data."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.animation.timeline import Timeline
from core.languages.en.accents import BRITISH
from core.media.audio import read_audio
from core.media.clip import read_clip
from core.media.picture import Picture, Size
from core.networks.audio_to_lip import LIP_CONTACTS
from core.pipeline.recordings import time_recording
from core.render.photo.source_face import MOUTH_SURROUND, surround_size
from core.runtime.cache import cached_file
from core.runtime.errors import InputError
from core.runtime.folders import cache_folder
from core.runtime.progress import QUIET, Progress
from core.speech.features import FPS, STEPS_PER_FRAME, Spectrum, mel_power
from core.vision.faces.frontal import frontalise, region_to_pixels
from core.vision.faces.head_pose import Frontaliser, HeadPose, head_poses_of
from core.vision.faces.outline import MEASURED_FIELDS
from core.vision.faces.similarity import warp_crop
from core.vision.faces.tracking import FaceTrack, track_face

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mpg", ".mkv", ".webm", ".avi"}
HELD_OUT_SPEAKERS = ("s2", "s26", "s31")  # of GRID: two men, one of them dark-skinned, and a woman
MIN_FRAMES, MAX_FRAMES = 60, 125  # frames of a recording; a long video is cut into several
MAX_SECONDS = 300  # read from any one video
_LETTERS = {"a": "{EY1}"}  # GRID's sentences name letters, and this one is also a word
_MAX_WITH_CROPS = 60  # recordings of each speaker whose pictures are kept in memory


@dataclass(frozen=True, eq=False)
class TrainingRecording:
    """A few seconds of one face, at the networks' frame rate."""

    speaker: str
    power: Spectrum
    whisper_power: Spectrum | None  # in Whisper's mel bands, for the audio-to-lip model
    cues: NDArray[np.float32]  # (frames, len(CUES)), or NaN if the words are not known
    shapes: NDArray[np.float32]  # (frames, MEASURED)
    head_poses: Sequence[HeadPose]  # of the crops
    crops: Sequence[
        Picture
    ]  # of the region `MOUTH_SURROUND`; empty once the speaker has enough in memory


def speaker_of(video: Path) -> str:
    return video.stem.split("_")[0]


def find_videos(data: Path, without: Iterable[str]) -> list[Path]:
    """Returns the videos at any depth in `data`, except those of the speakers in `without`.

    Each is named SPEAKER_anything.
    """
    files = sorted(file for file in data.rglob("[!.]*") if file.suffix.lower() in VIDEO_SUFFIXES)
    left_out = tuple(without)
    if videos := [file for file in files if speaker_of(file) not in left_out]:
        return videos
    raise InputError(
        f"{data} holds no videos but those of {', '.join(left_out)}, which this job leaves out; "
        "name a folder of videos called SPEAKER_anything.mp4."
    )


def read_grid_timeline(video: Path) -> Timeline | None:
    """Aligns the words of the video's GRID `.align` file with its sound, if it has that file."""
    path = video.with_suffix(".align")
    if not path.exists():
        return None
    words = [word for word in path.read_text("utf-8").split()[2::3] if word not in ("sil", "sp")]
    text = " ".join(_LETTERS.get(word, word) for word in words)
    return time_recording(video, text, BRITISH)[0]


def cue_targets(timeline: Timeline | None, frames: int) -> NDArray[np.float32]:
    """Returns the fraction of each frame taken by a sound of each group in `LIP_CONTACTS`."""
    cues = np.full((frames, len(LIP_CONTACTS)), 0 if timeline else np.nan, np.float32)
    starts = np.arange(frames) - 0.5
    for phone in timeline.phones if timeline else ():
        overlap = (phone.end * FPS - starts).clip(0, 1) - (phone.start * FPS - starts).clip(0, 1)
        cues += np.outer(overlap, [phone.symbol in tuple(sounds) for sounds in LIP_CONTACTS])
    return cues


def cached_track(video: Path, progress: Progress = QUIET) -> FaceTrack:
    """Tracks the face through a cache, since finding landmarks is the slowest part of reading."""
    with video.open("rb") as file:
        key = hashlib.file_digest(file, "sha256").hexdigest()[:24]
    path = cache_folder() / "faces" / "tracks" / f"{key}.npz"

    def write(draft: Path) -> None:
        track = track_face(video, progress, MAX_SECONDS)
        np.savez(draft, times=track.times, landmarks=track.landmarks)

    with np.load(cached_file(path, write)) as stored:
        return FaceTrack(stored["times"], stored["landmarks"])


def resample_track(track: FaceTrack, max_frames: int) -> tuple[NDArray[np.intp], FaceTrack]:
    """Resamples a track to the networks' frame rate. Returns the frames' indices and that track."""
    times = np.arange(min(round(track.times[-1] * FPS) + 1, max_frames)) / FPS
    nearest = track.nearest(times)
    return nearest, FaceTrack(times, track.landmarks[nearest])


def read_recordings(
    videos: Sequence[Path],
    filters: NDArray[np.float32],
    size: Size,
    progress: Progress = QUIET,
    frontaliser: Frontaliser = frontalise,
    whisper_filters: NDArray[np.float32] | None = None,
) -> list[TrainingRecording]:
    """`size` is the size of the mouth's crop."""
    recordings: list[TrainingRecording] = []
    counts: Counter[str] = Counter()
    for index, video in enumerate(videos):
        step = progress.within(index / len(videos), (index + 1) / len(videos))
        step.report(f"Reading {video.name}", 0)
        audio, whisper_power, timeline = read_audio(video), None, None
        crop = surround_size(size) if counts[speaker_of(video)] < _MAX_WITH_CROPS else None
        if whisper_filters is not None:
            whisper_power = mel_power(audio, whisper_filters)
            with suppress(InputError):  # a few of GRID's words do not match their sound
                timeline = read_grid_timeline(video) if crop else None
        power = mel_power(audio, filters)
        found = _read_video(video, power, whisper_power, timeline, crop, frontaliser, step)
        counts[speaker_of(video)] += len(found)
        recordings += found
    if not recordings:
        raise InputError(
            f"No face stays in view for {MIN_FRAMES / FPS:g} s in {videos[0].name}; "
            "use a longer video with the face toward the camera."
        )
    return recordings


def _read_video(
    video: Path,
    power: Spectrum,
    whisper_power: Spectrum | None,
    timeline: Timeline | None,
    crop: Size | None,
    frontaliser: Frontaliser,
    progress: Progress,
) -> list[TrainingRecording]:
    track = cached_track(video, progress)
    nearest, resampled = resample_track(track, len(power) // STEPS_PER_FRAME)
    head_poses: list[Any] = head_poses_of(resampled, frontaliser)
    crops: list[Any] = [None] * len(nearest)
    if crop:
        onto_crop = region_to_pixels(MOUTH_SURROUND, crop)
        for number, frame in zip(range(len(track.times)), read_clip(video, progress), strict=False):
            for index in np.flatnonzero(nearest == number):
                if head_pose := head_poses[index]:
                    crops[index] = warp_crop(
                        frame.picture, onto_crop.after(head_pose.frontal), crop
                    )
                    head_poses[index] = replace(head_pose, frontal=onto_crop.inverse)
    pieces = [
        slice(frames[0], frames[-1] + 1)
        for run in resampled.runs
        if (length := run.stop - run.start) >= MIN_FRAMES
        for frames in np.array_split(np.arange(run.start, run.stop), -(-length // MAX_FRAMES))
    ]
    return [
        TrainingRecording(
            speaker_of(video),
            power[steps := slice(piece.start * STEPS_PER_FRAME, piece.stop * STEPS_PER_FRAME)],
            None if whisper_power is None else whisper_power[steps],
            cue_targets(timeline, len(nearest))[piece],
            np.array(
                [head_pose.shown[:MEASURED_FIELDS] for head_pose in head_poses[piece]], np.float32
            ),
            head_poses[piece] if crop else (),
            crops[piece] if crop else (),
        )
        for piece in pieces
    ]
