import numpy as np
import pytest

from tests.real.command import tonguetip
from tests.real.files import read_json, read_phones, read_tier

BOBBY = ["bobby", "ripped", "the", "ledger"]
MARY = ["mary", "rolled", "the", "barrel"]


@pytest.fixture
def timeline(tmp_path):
    return tmp_path / "said.json"


def follow(recording, timeline, text=""):
    """Animate a recording or a TextGrid, write its timeline, and return the warnings."""
    return tonguetip(
        *("say", text, "--audio", recording, "--size", "160x90", "--fps", 2),
        *("--timeline", timeline, "-o", timeline.with_suffix(".mp4")),
    )


def read_words(timeline):
    """The text and the start time of each word, as two lists."""
    words = read_json(timeline)["words"]
    return [word["text"].lower() for word in words], [word["phones"][0]["start"] for word in words]


def test_aligned_words_start_where_the_montreal_forced_aligner_puts_them(data, timeline):
    errors = []
    # The aligner's settings were chosen on the first eight sentences.
    for number in range(9, 17):
        recording = data / f"speech/ljspeech/LJ001-{number:04}.flac"
        starts, _, labels = zip(
            *read_tier(recording.with_suffix(".TextGrid"), "words"), strict=True
        )
        assert not follow(recording, timeline, " ".join(labels))
        errors += list(np.abs(np.subtract(read_words(timeline)[1], starts)))
    assert np.median(errors) < 0.02
    assert np.mean(np.less(errors, 0.05)) > 0.85


def test_words_are_recognised_in_a_recording_with_no_text(data, timeline):
    follow(data / "speech/ljspeech/LJ001-0013.flac", timeline)
    assert "in the same operations" in " ".join(read_words(timeline)[0])


def test_a_recording_of_another_text_brings_a_warning(data, timeline):
    warnings = follow(data / "speech/ljspeech/LJ001-0013.flac", timeline, "Look at my big red car")
    assert any("does not seem to say this text" in warning for warning in warnings)


@pytest.mark.parametrize(
    ("name", "words", "starts"),
    [
        ("bobby_words_with_newlines", BOBBY, [0.065, 0.412, 0.658, 0.741]),
        ("bobby_words_with_newlines_longfile", BOBBY, [0.065, 0.412, 0.658, 0.741]),
        ("mary", MARY, [0.315, 0.676, 0.984, 1.064]),
        ("mary_longfile", MARY, [0.315, 0.676, 0.984, 1.064]),
        ("mary_longfile_with_negative_zero", MARY, [0.315, 0.676, 0.984, 1.064]),
        ("all_tiers_have_the_same_name", ["mary"], [0.066]),
    ],
)
def test_a_textgrid_gives_its_words_at_their_times(data, timeline, name, words, starts):
    follow(data / f"speech/textgrids/{name}.TextGrid", timeline)
    assert read_words(timeline) == (words, pytest.approx(starts, abs=0.001))


@pytest.mark.parametrize(
    ("name", "tier"),
    [
        ("textgrids/bobby_phones", "phone"),
        ("textgrids/bobby_phones_elan", "phone"),
        ("ljspeech/LJ001-0002", "phones"),
    ],
)
def test_a_textgrid_gives_its_phones_at_their_times(data, timeline, name, tier):
    path = data / f"speech/{name}.TextGrid"
    assert not follow(path, timeline)
    shown = read_phones(timeline)
    intervals = [interval for interval in read_tier(path, tier) if interval.label != "sp"]
    # One of Bobby's intervals holds two phones, "PT", so the labels are compared joined up.
    assert "".join(p["arpabet"] for p in shown) == "".join(i.label for i in intervals)
    starts = np.array([phone["start"] for phone in shown])
    assert max(np.abs(starts - interval.start).min() for interval in intervals) < 0.001
