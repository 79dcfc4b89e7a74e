"""Words get the pronunciation that a learner's dictionary gives, alone and in sentences."""

import pytest

from core.languages.en.inventory import LEARNER_ERRORS
from core.languages.notation import caption, transcribe
from core.languages.personal import forget, personal_entries, remember
from core.languages.reading import read_text
from core.languages.registry import inventory
from core.runtime.errors import InputError
from core.runtime.folders import data_folder


def ipa(text, accent="us"):
    return " ".join(transcribe(word, accent) for word in read_text(text, accent))


def symbols(text, accent="us"):
    return [phone.symbol for word in read_text(text, accent) for phone in word.phones]


@pytest.mark.parametrize(
    ("word", "american", "british"),
    [
        ("bath", "bæθ", "bɑːθ"),
        ("lot", "lɑːt", "lɒt"),
        ("caught", "kɔːt", "kɔːt"),
        ("here", "hɪr", "hɪə"),
        ("hair", "her", "heə"),
        ("bird", "bɜːrd", "bɜːd"),
        ("new", "nuː", "njuː"),
        ("tomatoes", "təˈmeɪtoʊz", "təˈmɑːtəʊz"),
        ("around", "əˈraʊnd", "əˈraʊnd"),
        ("report", "rɪˈpɔːrt", "rɪˈpɔːt"),
        ("usual", "ˈjuːʒuəl", "ˈjuːʒuəl"),
        ("thirteen", "ˌθɜːrˈtiːn", "ˌθɜːˈtiːn"),
        ("ladies", "ˈleɪdiz", "ˈleɪdiz"),
        ("recorded", "rɪˈkɔːrdɪd", "rɪˈkɔːdɪd"),
        ("owed", "oʊd", "əʊd"),
        ("flavour", "ˈfleɪvər", "ˈfleɪvə"),
        ("color", "ˈkʌlər", "ˈkʌlə"),
        ("Howard's", "ˈhaʊərdz", "ˈhaʊədz"),
        ("Thompson", "ˈtɑːmpsən", "ˈtɒmpsən"),
        ("Z", "ziː", "zed"),
        ("BBC", "ˌbiːˌbiːˈsiː", "ˌbiːˌbiːˈsiː"),
        ("NASA", "ˈnæsə", "ˈnæsə"),
        ("résumé", "ˈrezəmeɪ", "ˈrezjumeɪ"),
        ("aba", "ɑːˈbɑː", "ɑːˈbɑː"),
        ("police", "pəˈliːs", "pəˈliːs"),
        ("useful", "ˈjuːsfəl", "ˈjuːsfəl"),
        ("situation", "ˌsɪtʃuˈeɪʃən", "ˌsɪtʃuˈeɪʃən"),
        ("lightning", "ˈlaɪtnɪŋ", "ˈlaɪtnɪŋ"),
        ("everyone", "ˈevriwʌn", "ˈevriwʌn"),
        ("village", "ˈvɪlɪdʒ", "ˈvɪlɪdʒ"),
        ("ancient", "ˈeɪnʃənt", "ˈeɪnʃənt"),
        ("typically", "ˈtɪpɪkli", "ˈtɪpɪkli"),
        ("yoghurt", "ˈjoʊɡərt", "ˈjɒɡət"),
        ("manoeuvre", "məˈnuːvər", "məˈnuːvə"),
        ("Hal", "hæl", "hæl"),
        ("-tion, -ture, re-", "ʃən tʃər riː", "ʃən tʃə riː"),
        ("th, ng, str, ee", "θ ŋ str iː", "θ ŋ str iː"),
        ("-apple, main st", "ˈæpəl meɪn striːt", "ˈæpəl meɪn striːt"),
    ],
)
def test_each_accent_has_its_own_pronunciation(word, american, british):
    assert (ipa(word), ipa(word, "gb")) == (american, british)


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_every_phoneme_is_heard_in_its_example_and_no_other_accents_is(accent):
    own = {sound.symbol for sound in inventory(accent)}
    for sound in inventory(accent):
        assert sound.symbol in symbols(sound.example, accent)
        assert set(symbols(sound.example, accent)) <= own


def test_only_words_that_no_dictionary_holds_are_marked_as_guessed():
    text = "zib, thoop, wugs, flimbery, Mary's, non-motile"
    assert [word.guessed for word in read_text(text)] == [True] * 4 + [False] * 2
    assert ipa(text).startswith("zɪb θuːp wʌɡz ˈflɪmb")
    assert ipa("thop", "gb") == "θɒp"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They record a record", "ðeɪ rɪˈkɔːrd ə ˈrekərd"),
        ("She has read it", "ʃi həz red ɪt"),
        ("We read every night", "wi riːd ˈevri naɪt"),
        ("They live for live music", "ðeɪ lɪv fər laɪv ˈmjuːzɪk"),
        ("He re-read it", "hi ˌriːˈred ɪt"),
        ("I read a poem two days ago", "aɪ red ə ˈpoʊəm tuː deɪz əˈɡoʊ"),
        ("Did you read it yesterday?", "dɪd ju riːd ɪt ˈjestərdeɪ"),
        ("We speak Polish", "wi spiːk ˈpoʊlɪʃ"),
        ("Good boys polish shoes", "ɡʊd bɔɪz ˈpɑːlɪʃ ʃuːz"),
        ("Part 3 Reading", "pɑːrt θriː ˈriːdɪŋ"),
        ("She is in Reading", "ʃi ɪz ɪn ˈredɪŋ"),
        ("I used to swim", "aɪ juːst tə swɪm"),
        ("wind, read, record, live, lead", "wɪnd riːd ˈrekərd lɪv liːd"),
        ("Polish, polish", "ˈpoʊlɪʃ ˈpɑːlɪʃ"),
        ("reCORD, REcord, reˈcord", "rɪˈkɔːrd ˈrekərd rɪˈkɔːrd"),
        ("the US told us", "ðə ˌjuːˈes toʊld əs"),
        ("A+ is a plus", "eɪ plʌs ɪz ə plʌs"),
        ("plan A is a plan", "plæn eɪ ɪz ə plæn"),
    ],
)
def test_the_reading_suits_the_sentence(text, expected):
    assert ipa(text) == expected


def test_other_readings_are_offered():
    assert read_text("wind")[0].others == ("waɪnd",)
    assert read_text("-ed")[0].others == ("d", "t")
    assert read_text("either", "gb")[0].others == ("ˈiːðə",)


@pytest.mark.parametrize(
    ("text", "accent", "expected"),
    [
        ("a cup of tea", "us", "ə kʌp əv tiː"),
        ("the apple and the pear", "us", "ði ˈæpəl ənd ðə per"),
        ("I can swim. Yes, I can", "us", "aɪ kən swɪm jes aɪ kæn"),
        ("I CAN swim", "us", "aɪ kæn swɪm"),
        ("a can of beans", "us", "ə kæn əv biːnz"),
        ("Where are you from?", "gb", "weər ə ju frɒm"),
        ("I have a car", "gb", "aɪ hæv ə kɑː"),
        ("far away, far. Away", "gb", "fɑːr əˈweɪ fɑː əˈweɪ"),
        ("There is a cat there", "gb", "ðər ɪz ə kæt ðeə"),
        ("Say that it's into you", "gb", "seɪ ðət ɪts ˈɪntə ju"),
        ("to, of, and", "us", "tuː ʌv ænd"),
    ],
)
def test_weak_forms_and_linking(text, accent, expected):
    assert ipa(text, accent) == expected


@pytest.mark.parametrize(
    ("written", "accent", "word"),
    [
        ("/'wɔ:tər/", "us", "water"),
        ("/ˈwɔ.t̬ɚ/", "us", "water"),
        ("[ˈwɔɾɚ]", "us", "water"),
        ("/ˈwɔːtə(r)/", "gb", "water"),
        ("/ˈwɔː.tər/", "gb", "water"),
        ("/gri:n/", "us", "green"),
        ("/bed/", "us", "bed"),
        ("/bɛd/", "gb", "bed"),
        ("/bɜːrd/", "us", "bird"),
        ("/ t͡ʃɪn /", "us", "chin"),
        ("/θ ɪ ŋ k/", "us", "think"),
        ("θɪŋk", "us", "think"),
        ("/ˈbɒtl/", "gb", "bottle"),
        ("/,ɪnfə'meɪʃ(ə)n/", "gb", "information"),
        ("/əbaʊt/", "us", "about"),
        ("{TH IH1 NG K}", "us", "think"),
        ("{k aa r}", "gb", "car"),
    ],
)
def test_transcriptions_as_printed_and_typed_are_said_like_their_words(written, accent, word):
    typed, spelled = (read_text(text, accent)[0].phones for text in (written, word))
    assert [(p.ipa, p.stress) for p in typed] == [(p.ipa, p.stress) for p in spelled]


def test_learners_errors_keep_their_symbols_and_a_typed_r_is_english():
    for sound in LEARNER_ERRORS:
        (phone,) = read_text(f"/{sound.printed}/")[0].phones
        assert (phone.symbol, phone.code) == (sound.symbol, None)
    assert symbols("/r/ [r]") == ["ɹ", "r"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("/ʭuː/", "“ʭ”"),
        ("/k̼/", "“k̼”"),
        ("/á/", "“á”"),
        ("/th/", "spelling"),
        ("/yes/", "write j"),
        ("/θɪŋk", "no matching slash"),
        ("{TH IH1", "no matching brace"),
        ("{TH XX K}", "“XX”"),
        ("{K1}", "“K1”"),
    ],
)
def test_a_symbol_with_no_clip_is_refused_by_name(text, named):
    with pytest.raises(InputError, match=named):
        read_text(text)


@pytest.mark.parametrize(
    ("word", "lit"),
    [
        ("thought", "th ough t"),
        ("knife", "kn i f"),
        ("box", "b o x x"),
        ("Nation", "N a ti o n"),
        ("jungle", "j u n g le le"),
        ("pale", "p a l"),
        ("bled", "b l e d"),
    ],
)
def test_each_sound_lights_its_letters(word, lit):
    shown = caption(read_text(word)[0], "us", "spelling")
    assert " ".join(shown.text[start:end] for start, end in shown.spans) == lit


def test_the_personal_dictionary_persists_for_its_accent_and_takes_endings():
    usual = ipa("Xiaoming")
    remember("Xiaoming", "/ʃaʊ'mɪŋ/", "us")
    assert personal_entries("us") == {"xiaoming": "ʃaʊˈmɪŋ"}
    assert ipa("XIAOMING, Xiaoming’s") == "ʃaʊˈmɪŋ ʃaʊˈmɪŋz"
    assert [read_text("Xiaoming", accent)[0].guessed for accent in ("us", "gb")] == [False, True]
    forget("xiaoming", "us")
    assert ipa("Xiaoming") == usual


def test_a_damaged_personal_dictionary_is_named_and_left_alone():
    path = data_folder() / "dictionary-us.json"
    path.write_text('{"tomato": "təˈm', encoding="utf-8")
    with pytest.raises(InputError, match=r"dictionary-us\.json"):
        remember("ship", "ʃɪp", "us")
    assert path.read_text(encoding="utf-8") == '{"tomato": "təˈm'
