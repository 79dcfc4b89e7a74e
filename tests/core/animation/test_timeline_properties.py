"""Whatever is said and however it is edited, the timeline keeps its rules and can be performed."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.animation.cascade import cascade
from core.animation.edits import drag_boundary, move_stress, replace_phone, set_phone_length
from core.animation.timing import SPEED_RANGE, plan_timeline
from core.languages.en.inventory import SOUNDS
from core.runtime.errors import InputError

WORDS = ["a", "the", "button", "strengths", "water,", "far", "idea?", "record", "hmm", "zibble."]
symbols = st.sampled_from(sorted(SOUNDS))
typed = st.lists(symbols, min_size=1, max_size=4).map(lambda each: f"/{'.'.join(each)}/")
texts = st.lists(st.sampled_from(WORDS) | typed, min_size=1, max_size=4).map(" ".join)
accents, speeds = st.sampled_from(["us", "gb"]), st.floats(*SPEED_RANGE)
changes = st.one_of(
    st.tuples(st.just(set_phone_length), st.floats(-1, 20)),
    st.tuples(st.just(drag_boundary), st.floats(-1, 5), st.sampled_from(["start", "end"])),
    st.tuples(st.just(replace_phone), symbols),
    st.tuples(st.just(move_stress)),
)
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def check(timeline):
    phones = timeline.phones
    assert phones[0].start > 0 and phones[-1].end < timeline.duration
    assert all(phone.start < phone.end for phone in phones)
    assert all(early.end <= late.start + 1e-9 for early, late in pairwise(phones))
    for word in timeline.words:
        assert all(a.end == pytest.approx(b.start) for a, b in pairwise(word.phones))


@seeded
@given(texts, accents, speeds)
def test_a_speed_only_divides_the_times(text, accent, speed):
    usual, other = plan_timeline(text, accent), plan_timeline(text, accent, speed=speed)
    check(other)
    assert [phone.ipa for phone in other.phones] == [phone.ipa for phone in usual.phones]
    assert [p.end * speed for p in other.phones] == pytest.approx([p.end for p in usual.phones])


@seeded
@given(texts, accents, speeds, st.sampled_from([1, 24, 30, 240]), st.data())
def test_any_edits_leave_a_timeline_that_moves_the_mouth(text, accent, speed, fps, data):
    edits, timeline = (), plan_timeline(text, accent, speed=speed)
    for change, *values in data.draw(st.lists(changes, max_size=4)):
        word = data.draw(st.integers(0, len(timeline.words) - 1))
        phone = data.draw(st.integers(0, len(timeline.words[word].phones) - 1))
        with suppress(InputError):  # such as a stress on a syllable that is not there
            edits = change(edits, timeline, word, phone, *values)
        timeline = plan_timeline(text, accent, speed=speed, edits=edits)
        check(timeline)
    motion = cascade(timeline, fps)
    poses = [motion.pose_at(time).vector() for time in np.linspace(0, timeline.duration, 20)]
    assert np.abs(poses).max() < 120  # millimetres, and so no NaN either
