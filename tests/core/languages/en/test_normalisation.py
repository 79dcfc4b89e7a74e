"""Text as teachers paste it becomes the words that a person would say."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.languages.notation import caption
from core.languages.reading import LONGEST_TEXT, read_text
from core.phonetics.notation import NOTATIONS
from core.runtime.errors import InputError


def spoken_words(text, accent="us"):
    return " ".join(word.text for word in read_text(text, accent)).lower()


def sounds(text):
    return [[phone.ipa for phone in word.phones] for word in read_text(text)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("42", "forty two"),
        ("1,250,000", "one million two hundred fifty thousand"),
        ("3.14 or .5", "three point one four or point five"),
        ("-5°C", "minus five degrees celsius"),
        ("21st 103rd", "twenty first one hundred third"),
        (
            "in 1984, 2005 and 1900",
            "in nineteen eighty four two thousand five and nineteen hundred",
        ),
        ("1500 people", "one thousand five hundred people"),
        ("the 1990s, the ’80s", "the nineteen nineties the eighties"),
        ("1914–1918", "nineteen fourteen to nineteen eighteen"),
        ("$5.50", "five dollars and fifty cents"),
        ("£1 or 50p", "one pound or fifty pence"),
        ("$5-10 million", "five to ten million dollars"),
        ("10 000 or 1.000,5", "ten thousand or one thousand point five"),
        ("1st–3rd", "first to third"),
        ("call 911", "call nine one one"),
        ("$0.99", "ninety nine cents"),
        ("€2.5 million", "two point five million euros"),
        ("a $5 bill", "a five dollar bill"),
        ("3:00, 3:05 or 10.30am", "three o'clock three oh five or ten thirty a.m"),
        ("at 9.30, from 2.15 to 4.00", "at nine thirty from two fifteen to four o'clock"),
        ("at 1.25 km", "at one point two five kilometers"),
        ("50%", "fifty percent"),
        ("2½ or 3/4", "two and a half or three quarters"),
        ("1 km, 5kg", "one kilometer five kilograms"),
        ("3 March", "the third of march"),
        ("25/12/2024", "december twenty fifth twenty twenty four"),
        ("555-1204", "five five five one two oh four"),
        ("2 + 2 = 4", "two plus two equals four"),
        ("Dr. Lee lives on Elm Dr.", "doctor lee lives on elm drive"),
        ("St. Paul's, Baker St", "saint paul's baker street"),
        ("Mr and Mrs. Jones, etc.", "mister and missus jones et cetera"),
        ("No. 5, p. 7", "number five page seven"),
        ("Henry VIII, World War II, Malcolm X", "henry the eighth world war two malcolm x"),
        ("he/she and/or ship / sheep / shop", "he she and or ship sheep shop"),
        ("cat(s) ba·na·na", "cats banana"),
        ("• well-known 😀", "well known"),
    ],
)
def test_what_is_said(text, words):
    assert spoken_words(text) == words


def test_numbers_and_dates_follow_the_accent():
    assert spoken_words("101", "gb") == "one hundred and one"
    assert spoken_words("01/02/2024", "gb").startswith("the first of february")
    assert spoken_words("01/02/2024", "us").startswith("january second")


@pytest.mark.parametrize(
    "pasted",
    [
        "“Don’t” find the café",
        "DON'T FIND THE CAFE",
        "\ufeffdon´t\u00a0ﬁnd the\r\ncafe\u0301",
        "dont fi\u00adnd\u200b the ｃａｆｅ",
    ],
)
def test_typography_changes_no_sound(pasted):
    assert sounds(pasted) == sounds("don't find the cafe")


def test_a_word_broken_at_a_line_end_is_joined():
    assert sounds("pronun-\nciation") == sounds("pronunciation")


def test_punctuation_and_list_lines_are_pauses_but_abbreviations_are_not():
    words = read_text("Dr. J. Lee came—late. Why?! ship\nsheep")
    assert [word.pause for word in words] == [
        "", "", "", "comma", "stop", "question", "comma", "",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("hello привет", "привет.*Cyrillic"),
        ("say 你好", "你好.*Chinese"),
        ("食べる", "Japanese"),
        ("θεός", "Greek"),
        ("room ٣", "Arabic"),
        ("₩500", "won sign"),
        (" …?! ", "nothing to say"),
        ("a " * LONGEST_TEXT, "limit"),
        ("9" * 500, "longer than"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_named(text, named):
    with pytest.raises(InputError, match=named):
        read_text(text)


PIECES = [*"abxAI019 ,.'’-/[]{}:$%\nˈːəθé½", "record", "Dr. ", "pm", "th", "'s", "{AH0}", "re-"]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=7), st.sampled_from(["us", "gb"]))
def test_any_text_is_refused_or_has_sounds_that_captions_can_light(pieces, accent):
    try:
        words = read_text("".join(pieces), accent)
    except InputError:
        return
    for word in words:
        for notation in NOTATIONS:
            shown = caption(word, accent, notation)
            assert len(shown.spans) == len(word.phones) > 0
            assert all(shown.text[start:end] for start, end in shown.spans)
