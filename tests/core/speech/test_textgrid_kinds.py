"""TextGrids as aligners and phoneticians make them."""

import os
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.animation.timing import plan_timeline
from core.languages.en.tables import read_table
from core.languages.notation import transcribe
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.speech.textgrid import read_textgrid, write_textgrid


def tiers_of(said, start=0.0):
    """The words and phones of "top = t ɑ p; ...", at a tenth of a second for each phone."""
    words, phones = [], []
    for entry in said.split("; "):
        word, _, labels = entry.partition(" = ")
        first = start
        for label in labels.split():
            phones.append((start, start := round(start + 0.1, 3), label))
        words.append((first, start, word))
    return words, phones


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def short_form(*tiers):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', f"0 9 <exists> {len(tiers)}"]
    for name, intervals in tiers:
        lines.append(f'"IntervalTier" {quoted(name)} 0 9 {len(intervals)}')
        lines += [f"{start} {end} {quoted(label)}" for start, end, label in intervals]
    return "\n".join(lines)


@pytest.fixture
def read(tmp_path):
    def read(text, accent="us"):
        path, warnings = tmp_path / "take.TextGrid", []
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_textgrid(path, accent, Progress(warn=warnings.append)), warnings

    return read


def ipa(timeline):
    return " ".join(transcribe(word, timeline.accent) for word in timeline.words)


@pytest.mark.parametrize("names", [("words", "phones"), ("单词", "音素"), ("phones", "words")])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("said", "accent", "expected"),
    [
        ("time = tʰ aj m; go = ɡ ow; out = aw t; toy = tʰ ɔj", "us", "taɪm ɡoʊ aʊt tɔɪ"),
        ("cute = cʰ ʉː t; geese = ɟ iː s; quick = cʷ ɪ k", "us", "kjuːt ɡiːs kwɪk"),
        ("ladder = l æ ɾ ɚ; little = ʎ ɪ ɾ ɫ̩; attack = ə tʰ æ k", "us", "ˈlædər ˈlɪtl əˈtæk"),
        ("home = h əw m; huge = ç ʉː dʒ", "gb", "həʊm hjuːdʒ"),
        ("judge = dZ V dZ; bird = b 3: d; that = D { t; pot = p Q t", "gb", "dʒʌdʒ bɜːd ðæt pɒt"),
        ('reader = r\\ "i 4 @`; short = S O r\\ t_}', "us", "ˈriːdər ʃɔːrt"),
        ("fish = f I S; sing = s I N", "us", "fɪʃ sɪŋ"),
        ("chip = tcl ch ih pcl p; about = ax bcl b aw tcl; you = y ux", "us", "tʃɪp əˈbaʊt juː"),
        ("yes = Y_B EH1_I S_E; thing = th ih ng", "us", "jes θɪŋ"),
        (r"mother = m \vt \dh \sw; large = l \as\:f d\zh", "gb", "ˈmʌðə lɑːdʒ"),
        ("three = f ɹ iː; van = w æ n", "us", "friː wæn"),
        ("I = AY1; am = AE1 M", "us", "aɪ æm"),
        ("{CG} = cg; no = N OW1; [noise] = spn; (laughs) = br; <unk> = spn", "us", "noʊ"),
    ],
)
def test_labelled_phones_are_shown_in_any_alphabet(read, said, accent, expected, names, order):
    timeline, warnings = read(
        short_form(*list(zip(names, tiers_of(said), strict=True))[::order]), accent
    )
    assert (ipa(timeline), warnings) == (expected, [])
    assert not any(word.typed for word in timeline.words)


@pytest.mark.parametrize("labels", ["S I p", "sh ih pcl p", r"\sh \ic p", "lg SH IH1 P ns"])
def test_a_lone_tier_of_phones_needs_no_name(read, labels):
    timeline, _ = read(short_form(("Mary", tiers_of(f" = {labels}")[1])))
    assert ipa(timeline) == "ʃɪp"


def test_a_word_of_one_letter_is_told_from_its_phone(read):
    timeline, _ = read(short_form(*zip("12", tiers_of("a = ə"), strict=True)))
    assert (timeline.words[0].text, ipa(timeline)) == ("a", "ə")


def test_a_closure_and_its_release_are_one_sound(read):
    timeline, _ = read(
        short_form(*zip(("wrd", "phn"), tiers_of("bat = bcl b ae tcl"), strict=True))
    )
    assert [(p.start, p.end) for p in timeline.phones] == [(0, 0.2), (0.2, 0.3), (0.3, 0.4)]


@pytest.mark.parametrize(
    ("said", "named"),
    [("sheep = ç iː p", "ç"), ("rash = R { S", "ʁ"), (r"shed = \sh \o/ d", "ø")],
)
def test_a_foreign_sound_is_shown_as_itself(read, said, named):
    timeline, _ = read(short_form(*zip(("words", "phones"), tiers_of(said), strict=True)))
    assert named in [phone.symbol for phone in timeline.phones]


def test_other_tiers_are_passed_over(read):
    words, phones = tiers_of("cat = k { t; naps = n { p s")

    def beside(*labels):
        return [(start, end, label) for (start, end, _), label in zip(words, labels, strict=True)]

    tiers = [("a", beside("noun", "verb")), ("b", beside("k { t", "n { p s")), ("c", phones)]
    tiers += [("d", beside("H*", "L-L%")), ("e", beside("1", "4")), ("f", words)]
    timeline, warnings = read(short_form(*tiers))
    assert ([word.text for word in timeline.words], warnings) == (["cat", "naps"], [])


def test_of_two_speakers_the_first_is_shown_and_both_are_named(read):
    ann, bob = tiers_of("pen = P IH1 N"), tiers_of("pan = P AE1 N; too = T UW1", 1)
    tiers = ("Ann w", ann[0]), ("Bob w", bob[0]), ("Ann p", ann[1]), ("Bob p", bob[1])
    timeline, (warning,) = read(short_form(*tiers))
    assert (timeline.words[0].text, ipa(timeline)) == ("pen", "pɪn")
    used, unused = warning.split("Not used")
    assert all(name in used for name in ("Ann w", "Ann p", "ARPAbet"))
    assert "Bob w" in unused and "Bob p" in unused


def test_a_doubt_between_alphabets_is_told(read):
    _, (warning,) = read(short_form(("phones", tiers_of(" = S T")[1])))
    assert "read as ARPAbet" in warning


def test_noise_within_a_sentence_is_not_spoken(read):
    timeline, _ = read(short_form(("said", [(0, 2, "good {LG} morning [door slams]")])))
    assert [word.text for word in timeline.words] == ["good", "morning"]


@pytest.mark.parametrize("text", ["/s/", "I", "a, I, oh", "{S} [r] /θ/", "blick, wug", "/ʃɪp/"])
def test_our_own_files_are_read_without_doubt(read, tmp_path, text):
    write_textgrid(timeline := plan_timeline(text), tmp_path / "own.TextGrid")
    again, warnings = read((tmp_path / "own.TextGrid").read_bytes())
    assert (ipa(again), warnings) == (ipa(timeline), [])


CHRONOLOGICAL = """"Praat chronological TextGrid text file"
0 1   ! Time domain.
3   ! Number of tiers.
"IntervalTier" "words" 0 1
"TextTier" "pitch" 0 1
"IntervalTier" "phones" 0 1

! words:
1 0 1
   "the ""A"" 1!"
3 0 0.5 "d"
2 0.25 "120"
3 0.5 1 "ə"
"""


def test_the_chronological_form_is_read(read):
    timeline, _ = read(CHRONOLOGICAL)
    assert (timeline.words[0].text, ipa(timeline)) == ('the "A" 1!', "də")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"ooBinaryFile\x08TextGrid", "binary form"),
        (short_form(("phones", [(0, 1, "æ")])).encode("latin-1"), "not in UTF-8"),
        (short_form(("words", [(0, 1, "one"), (0.5, 2, "two")])), "overlap at 0.50"),
        (CHRONOLOGICAL[:-5], "not a whole"),
    ],
    ids=["binary", "latin-1", "overlap", "cut"],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


PIECES = [
    *(row["label"] for name in ("mfa", "timit") for row in read_table(f"labels_{name}")),
    *(row["piece"] for name in ("sampa", "praat") for row in read_table(f"labels_{name}")),
    *("top", "ladder", "I", "AA1", "sil", "{LG}", "[x]", "/θ/", "{S}", "12"),
    *"Tɪətnlrˈ.-()İß",
]
LABELS = st.sampled_from(PIECES) | st.text(max_size=4)
LENGTHS = st.sampled_from([0.1, 0.1, 0.1, 0.3, 0, 1e-9])
TIERS = st.tuples(
    st.sampled_from(["words", "phones", ""]),
    st.lists(st.tuples(LENGTHS, st.lists(LABELS, min_size=1, max_size=2).map("".join)), max_size=6),
)
SPLICES = st.tuples(
    st.integers(0, 400), st.integers(0, 5), st.sampled_from(['"', " ", "-", "e999", "9", "\0", "!"])
)


@settings(
    max_examples=int(os.environ.get("TONGUETIP_EXAMPLES", 100)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(TIERS, max_size=3), st.lists(SPLICES, max_size=1), st.sampled_from(["us", "gb"]))
def test_any_file_gives_a_timeline_or_a_sentence(read, tiers, splices, accent):
    def timed(entries, now=0.0):
        return [(now, now := now + length, label) for length, label in entries]

    text = short_form(*((name, timed(entries)) for name, entries in tiers))
    for place, length, put in splices:
        text = text[:place] + put + text[place + length :]
    with suppress(InputError):
        timeline, _ = read(text, accent)
        assert ipa(timeline) and timeline.to_json()
        assert all(0 <= p.start <= p.end <= timeline.duration + 1e-6 for p in timeline.phones)
