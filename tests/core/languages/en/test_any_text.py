"""Whatever is typed gives a timeline or one sentence, never a traceback."""

import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.animation.timing import plan_timeline
from core.languages.en.arpabet import CODES
from core.languages.en.inventory import SOUNDS
from core.languages.notation import caption
from core.runtime.errors import InputError


def joined(pieces, most, separator=""):
    return st.lists(pieces, min_size=1, max_size=most).map(separator.join)


ANY = st.characters(exclude_categories=())
MARKS = st.characters(min_codepoint=0x250, max_codepoint=0x36F)
IPA = joined(st.sampled_from([*SOUNDS, *"ˈˌː.ʰ ,|()rçãʳ\u0329"]) | MARKS, 6)
ARPABET = joined(st.sampled_from([*CODES.values(), *"012  ,ijé", "SCHWA"]), 6)
DIGITS = st.integers(0, 2100).map(str) | joined(st.sampled_from("0019"), 99)
SIGNS = st.sampled_from([*".,:/-+$£€%°½²٣①'’ e", "th", "s", "st", "pm", "km", "XIV", "m"])
WORDS = st.sampled_from(
    ["the", "read", "a", "Dr.", "-ed", "'s", "n't", "İ", "ß", "ﬁ", "ǅ", "\ud800"]
)
PIECES = st.one_of(
    joined(ANY, 4),
    joined(st.characters(categories=("L", "N", "M"), max_codepoint=0x2200), 4),
    IPA.map("/{}/".format),
    IPA.map("[{}]".format),
    ARPABET.map("{{{}}}".format),
    joined(DIGITS | SIGNS, 5),
    WORDS,
    st.sampled_from(' /{}[]"?!-.\n'),
)


@settings(
    max_examples=int(os.environ.get("TONGUETIP_EXAMPLES", 200)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(joined(PIECES, 3) | joined(PIECES, 3, " "), st.sampled_from(["us", "gb"]))
def test_any_text_gives_a_timeline_or_a_sentence(text, accent):
    try:
        timeline = plan_timeline(text, accent)
    except InputError as error:
        assert str(error).encode()
        return
    assert json.dumps(timeline.to_json(), ensure_ascii=False).encode()
    for word in timeline.words:
        assert all(caption(word, accent, each).text for each in ("ipa", "narrow", "spelling"))


@pytest.mark.parametrize(
    ("text", "named"),
    [("/ɪʭ/", "“ʭ”"), ("{i}", "not an ARPAbet"), ("{j}", "not an ARPAbet"), ("{AA12}", "not an")],
)
def test_a_symbol_of_another_alphabet_is_named(text, named):
    with pytest.raises(InputError, match=named):
        plan_timeline(text)
