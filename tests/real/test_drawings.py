"""Other people's drawings, rigged with no corrections and judged by the rendered pixels."""

from dataclasses import dataclass

import numpy as np
import pytest

from tests.real.airway import LabelledDrawing
from tests.real.command import tonguetip
from tests.real.files import read_frames, read_mri_labels, read_phones

FPS = 30
MRI_FPS = 23.18
SHUT = 0.005  # mouth lengths: half a millimetre, and the narrowest gap that is measured
# `LabelledDrawing` must be able to tell a drawing's air from its tissue by colour, and takes a
# pointer right across the airway for a closure.
DRAWINGS = {
    "outline": "somahc-l.png",
    "outline-with-filled-tongue": "somahc-o.png",
    "outline-of-whole-body": "mk316body.png",
    "outline-with-vowel-chart": "cambridge-vowels.png",
    "outline-with-pointers": "xraytrace.png",
    "grey": "wright-neutral.png",
    "grey-drawn-in-k": "wright-k.png",
    "grey-in-separate-parts": "zuodao.png",
    "grey-scan-with-no-outline": "textbook-1.webp",
    "shaded": "iowa-rest.png",
    "pastel": "myo.png",
    "coloured-with-labels": "speechschool.png",
    "anatomical-with-labels": "servier.png",
}


@dataclass(frozen=True)
class RenderedDrawing:
    """A drawing, and the frames and phones of it saying /pɑkɑ/."""

    drawing: LabelledDrawing
    frames: list
    phones: list

    def frame_in(self, arpabet, share):
        """The frame at this share of the way through the first phone of that name."""
        phone = next(phone for phone in self.phones if phone["arpabet"] == arpabet)
        return self.frames[round(FPS * (phone["start"] + share * (phone["end"] - phone["start"])))]


@pytest.fixture(scope="module", params=DRAWINGS.values(), ids=DRAWINGS)
def rendered(request, data, tmp_path_factory):
    path, folder = data / "drawn/labelled" / request.param, tmp_path_factory.mktemp("drawing")
    tonguetip(
        *(
            "say",
            "/ˈpɑˈkɑ/",
            "--style",
            path,
            "--bare",
            "--picture-labels",
            "keep",
            "--voice",
            "none",
            "--fps",
            FPS,
        ),
        *("--timeline", folder / "said.json", "-o", f"{folder}/frames/"),
    )
    frames, phones = read_frames(folder / "frames"), read_phones(folder / "said.json")
    return RenderedDrawing(LabelledDrawing.read(path), frames, phones)


def test_the_lips_shut_on_p(rendered):
    assert rendered.drawing.lip_gap(rendered.frame_in("P", 0.3)) <= SHUT


def test_the_lips_are_open_on_a(rendered):
    assert rendered.drawing.lip_gap(rendered.frame_in("AA1", 0.5)) > 0.07


def test_the_tongue_meets_the_palate_on_k(rendered):
    assert rendered.drawing.velar_gap(rendered.frame_in("K", 0.3)) <= SHUT


def test_the_tongue_is_clear_of_the_palate_on_a(rendered):
    assert rendered.drawing.velar_gap(rendered.frame_in("AA1", 0.5)) > 0.04


def test_the_skull_the_hard_palate_and_the_page_never_change(rendered):
    still = rendered.drawing.still_mask
    first = rendered.frames[0][still]
    assert all(np.array_equal(frame[still], first) for frame in rendered.frames)
    # The slack is for resampling round the mouth, and for a colour profile.
    change = np.abs(first.astype(int) - rendered.drawing.pixels[still]).max(axis=1)
    assert np.mean(change > 24) < 0.005


@pytest.mark.parametrize(
    ("drawing_name", "clip_name"),
    [("wright-neutral", "F2_033"), ("wright-neutral", "M3_033"), ("somahc-l", "F2_015")],
)
def test_transfer_from_mri_follows_the_labelled_lip_gap(data, tmp_path, drawing_name, clip_name):
    path, clip = data / f"drawn/labelled/{drawing_name}.png", data / f"mri/contours/{clip_name}.avi"
    tonguetip("transfer", path, clip, "--bare", "--fps", MRI_FPS, "-o", f"{tmp_path}/frames/")
    drawing, (points, _) = LabelledDrawing.read(path), read_mri_labels(clip)
    drawn = [drawing.lip_gap(frame) for frame in read_frames(tmp_path / "frames")]
    labelled = np.linalg.norm(points["upper_lip"] - points["lower_lip"], axis=1)
    assert abs(len(drawn) - len(labelled)) <= 1
    count = min(len(drawn), len(labelled))
    assert np.corrcoef(drawn[:count], labelled[:count])[0, 1] > 0.7
    assert min(drawn) <= SHUT and max(drawn) > 0.05
