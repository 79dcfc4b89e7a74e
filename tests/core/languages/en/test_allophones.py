import pytest

from core.languages.reading import read_text


def words_with_trait(trait, text, accent):
    """The words in which some phone has the trait."""
    words = read_text(text, accent)
    return " ".join(w.text for w in words if any(trait in phone.traits for phone in w.phones))


@pytest.mark.parametrize(
    ("trait", "accent", "text", "expected"),
    [
        ("aspirated", "us", "pin, spin, today, attack, discover, happy", "pin today attack"),
        ("unreleased", "us", "act, ask, cat", "act"),
        ("flap", "us", "water, ladder, party, bottle, attack, after", "water ladder party bottle"),
        ("flap", "us", "about it, about, it, go today", "about"),
        ("flap", "gb", "water, about it", ""),
        ("glottal", "us", "button, sudden, butter", "button"),
        ("glottal", "gb", "button", ""),
        ("syllabic", "gb", "button, bottle, tunnel, London, Italy", "button bottle tunnel"),
        ("dark", "us", "light, feel, milk, feel it", "feel milk feel"),
        ("dark", "gb", "light, feel, milk, value, feel it", "feel milk"),
        ("nasalised", "us", "man, mad", "man"),
        ("dental", "us", "tenth, ten, in this", "tenth in"),
        ("fronted", "us", "key, coo, geese, goose, seek, book", "key geese seek"),
        ("devoiced", "us", "bad, bad man, /z/", "bad"),
        ("unrounded", "us", "red, wed, rose", "red"),
    ],
)
def test_a_rule_applies_where_it_should_and_nowhere_else(trait, accent, text, expected):
    assert words_with_trait(trait, text, accent) == expected


@pytest.mark.parametrize(
    ("word", "narrow"),
    [("top", "tʰɑp"), ("button", "bʌʔn̩"), ("bottle", "bɑɾɫ̩"), ("tenth", "tʰɛ̃n̪θ")],
)
def test_narrow_ipa_shows_the_traits(word, narrow):
    assert "".join(phone.ipa for phone in read_text(word)[0].phones) == narrow


@pytest.mark.parametrize("word", ["think", "bank", "finger", "monkey"])
def test_one_contact_holds_through_a_velar_nasal_and_its_stop(word):
    velars = [p for p in read_text(word)[0].phones if p.symbol in "ŋkɡ"]
    assert len({"fronted" in phone.traits for phone in velars}) == 1


def test_a_flap_keeps_its_dictionary_phoneme_and_consonants_take_their_syllables_stress():
    assert [p.code for p in read_text("water")[0].phones] == ["W", "AO1", "T", "ER0"]
    assert [(p.syllable, p.stress) for p in read_text("about")[0].phones] == [(0, 0), *[(1, 1)] * 3]
