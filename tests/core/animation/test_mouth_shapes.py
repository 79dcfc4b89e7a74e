import json
import re
from itertools import pairwise

import pytest

from core.animation.mouth_shapes import SHAPES, mouth_cues, write_mouth_shapes
from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.languages.en.inventory import SOUNDS, VOWELS
from core.runtime.errors import InputError

SENTENCE = "/maɪ/ /ˈfɑðɚ/ /ˈmuvd/ /ə/ /ˈbɪɡ/ /ˈlæmp/, /ˈhu/ /ˈsɔ/ /ɪt/"


def shapes(text):
    return "".join(cue.shape for cue in mouth_cues(plan_timeline(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/haɪ/", "XDCBX"),  # as in Rhubarb's manual
        ("/mɑm/", "XACDCAX"),
        ("/fil/", "XGBHX"),
        ("/naʊ/", "XBCDEFX"),
        ("/hu/", "XFX"),
    ],
)
def test_words_pass_through_their_shapes(text, expected):
    assert shapes(text) == expected


def test_every_vowel_has_a_shape_and_every_shape_a_sound():
    assert VOWELS <= SHAPES.keys() <= SOUNDS.keys()


@pytest.mark.parametrize("speed", [0.25, 1, 2])
def test_cues_cover_the_timeline_and_every_closure_falls_on_a_frame(speed):
    timeline = plan_timeline(SENTENCE, speed=speed)
    cues = mouth_cues(timeline)
    assert cues[0].start == 0
    assert 0 <= timeline.duration + 1e-6 - cues[-1].end < 0.01
    assert all(a.end == b.start and a.shape != b.shape for a, b in pairwise(cues))
    for phone in timeline.phones:
        if phone.symbol in ("p", "b", "m"):
            during = [cue for cue in cues if cue.start < phone.end and cue.end > phone.start]
            assert any(cue.shape == "A" and cue.end - cue.start > 1 / 24 for cue in during)


def test_the_mouth_rests_in_a_pause_but_not_in_a_brief_gap():
    timeline = plan_timeline("/si/ /mi/")
    paused = timeline.with_times([(0, 0.1), (0.1, 0.3), (0.7, 0.8), (0.85, 1)], 1)
    cues = [(cue.start, cue.shape) for cue in mouth_cues(paused)]
    assert cues == [(0, "B"), (0.3, "X"), (0.7, "A"), (0.85, "B")]


def test_tsv_and_json_tell_the_same_times(tmp_path):
    timeline = plan_timeline(SENTENCE)
    write_mouth_shapes(timeline, tmp_path / "a.TSV")
    write_mouth_shapes(timeline, tmp_path / "a.json", 'C:\\"é".wav')
    text = (tmp_path / "a.TSV").read_bytes().decode()
    document = json.loads((tmp_path / "a.json").read_bytes())
    assert re.fullmatch(r"(\d+\.\d\d\t[A-HX]\n)+", text)
    rows = [(float(time), shape) for time, shape in map(str.split, text.splitlines())]
    assert rows[:-1] == [(cue["start"], cue["value"]) for cue in document["mouthCues"]]
    assert rows[-1] == (document["mouthCues"][-1]["end"], "X")
    assert document["metadata"] == {"soundFile": 'C:\\"é".wav', "duration": rows[-1][0]}


def test_silence_is_one_rest():
    assert [(cue.end, cue.shape) for cue in mouth_cues(Timeline((), 0.479))] == [(0.47, "X")]


def test_another_ending_is_refused_and_the_file_kept(tmp_path):
    (tmp_path / "a.mp4").write_text("film")
    with pytest.raises(InputError, match=r"a\.mp4"):
        write_mouth_shapes(Timeline((), 1), tmp_path / "a.mp4")
    assert (tmp_path / "a.mp4").read_text() == "film"
