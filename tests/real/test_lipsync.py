"""Real faces that the networks were not trained on, with the real face models and Whisper."""

from dataclasses import dataclass

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.io import wavfile

from tests.real.command import tonguetip
from tests.real.files import read_frames, read_sound, read_tier, read_video

RATE = 16_000
FPS = 50
SILENCE = 1  # seconds before and after the speech
# The middle of the mouth in each clip's first frame, as (x, y) in pixels. The lips are about 36
# pixels wide.
MOUTHS = {"s2_bbaf1n": (171, 207), "s26_bgbsza": (161, 202), "s31_bbac2n": (153, 199)}


@dataclass(frozen=True)
class SpeakingPhoto:
    """A photo, its lip-synced frames, the lip opening in each, and the speech's phone intervals."""

    photo: np.ndarray
    mouth: tuple
    frames: np.ndarray
    openings: np.ndarray
    phones: list

    def openings_in(self, labels):
        """The openings during each phone that has one of these labels."""
        return [
            self.openings[round(FPS * (SILENCE + start)) : round(FPS * (SILENCE + end)) + 1]
            for start, end, label in self.phones
            if label in labels
        ]


@pytest.fixture(scope="module", params=MOUTHS)
def speaking(request, data, tmp_path_factory):
    folder, recording = tmp_path_factory.mktemp("face"), data / "speech/ljspeech/LJ001-0002.flac"
    photo, mouth = read_video(data / f"faces/grid/{request.param}.mp4")[0], MOUTHS[request.param]
    Image.fromarray(photo).save(folder / "photo.png")
    speech = np.pad(read_sound(recording, RATE), round(SILENCE * RATE))
    wavfile.write(folder / "speech.wav", RATE, speech)
    warnings = tonguetip(
        *("lipsync", folder / "photo.png", folder / "speech.wav"),
        *("--fps", FPS, "-o", f"{folder}/frames/"),
    )
    assert not warnings  # a missing Whisper is only a warning
    frames = np.stack(read_frames(folder / "frames"))
    phones = read_tier(recording.with_suffix(".TextGrid"), "phones")
    return SpeakingPhoto(photo, mouth, frames, lip_openings(frames, mouth), phones)


def lip_openings(frames, mouth):
    """How many pixels further apart the lips are than in the first frame, by optical flow."""
    x, y = mouth
    crops = [cv2.cvtColor(f[y - 40 : y + 40, x - 40 : x + 40], cv2.COLOR_RGB2GRAY) for f in frames]
    crops = [cv2.resize(crop, None, fx=2, fy=2) for crop in crops]
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    drops = np.array([flow.calc(crops[0], crop, None)[:, 60:100, 1] / 2 for crop in crops])
    upper, lower = drops[:, 50:70], drops[:, 90:115]
    return np.median(lower, axis=(1, 2)) - np.median(upper, axis=(1, 2))


def outside_lower_face(frames, mouth):
    """The frames with the mouth, cheeks and chin blacked out."""
    (x, y), masked = mouth, frames.astype(int)
    masked[..., y - 35 : y + 85, x - 65 : x + 65, :] = 0
    return masked


def test_the_mouth_opens_on_open_vowels(speaking):
    peaks = [openings.max() for openings in speaking.openings_in({"EH1", "AA1"})]
    assert len(peaks) == 2 and min(peaks) > 4


def test_the_lips_shut_on_p_b_and_m(speaking):
    troughs = [openings.min() for openings in speaking.openings_in({"P", "B", "M"})]
    assert len(troughs) == 4 and max(troughs) < 1


def test_the_mouth_rests_in_silence(speaking):
    # The lips start to move about 0.4 s before the speech.
    quiet = round(FPS * SILENCE / 2)
    assert np.abs(np.r_[speaking.openings[:quiet], speaking.openings[-quiet:]]).max() < 0.3


def test_only_the_lower_face_of_a_photo_changes(speaking):
    photo = outside_lower_face(speaking.photo, speaking.mouth)
    assert all(
        np.array_equal(outside_lower_face(f, speaking.mouth), photo) for f in speaking.frames
    )


@pytest.mark.parametrize("name", MOUTHS)
def test_a_photo_moves_its_lips_as_its_speaker_did(data, tmp_path, name):
    clip = data / f"faces/grid/{name}.mp4"
    real = read_video(clip)
    Image.fromarray(real[0]).save(tmp_path / "photo.png")
    assert not tonguetip(
        "lipsync", tmp_path / "photo.png", clip, "--fps", 25, "-o", f"{tmp_path}/frames/"
    )
    made = read_frames(tmp_path / "frames")
    count = min(len(real), len(made))
    correlation = np.corrcoef(
        [lip_openings(frames[:count], MOUTHS[name]) for frames in (real, made)]
    )[0, 1]
    assert correlation > 0.6


def test_only_the_lower_face_of_a_video_changes(data, tmp_path):
    clip, mouth = data / "faces/grid/s2_bbaf1n.mp4", MOUTHS["s2_bbaf1n"]
    recording = data / "speech/ljspeech/LJ001-0002.flac"
    assert not tonguetip("lipsync", clip, recording, "-o", f"{tmp_path}/frames/")
    made = np.stack(read_frames(tmp_path / "frames"))
    change = np.abs(made.astype(int) - read_video(clip)[: len(made)])
    # Two decoders may round colours differently.
    assert outside_lower_face(change, mouth).max() <= 4
    assert change.max() > 50
