"""Columns are judged as a whole, and a person's choice of role is final."""

import random
from contextlib import suppress
from dataclasses import replace

import docx
import pytest
from docx.oxml import OxmlElement

from core.lesson.lesson import Lesson
from core.lesson.lists.table import ROLES, read_roles
from core.lesson.word_list import build_list, parse_table, read_table
from core.pipeline.utterances import transcription
from core.runtime.errors import InputError
from core.runtime.progress import Omission, Progress


def built(table):
    doubts = []
    return build_list(table, progress=Progress(warn=doubts.append)).items, doubts


def described(table):
    """Each item as "label|note|key sound", without what is empty at the end."""
    items, _ = built(table)
    return [f"{item.label}|{item.note}|{item.key_sound}".rstrip("|") for item in items]


def sounds(table):
    return [transcription(Lesson(), item) for item in built(table)[0]]


LISTS = {
    "words under their endings": (
        "/s/,/z/,/ɪz/\ncups,dogs,buses\nhats,pens,dishes",
        ["cups||s", "dogs||z", "buses", "hats||s", "pens||z", "dishes"],
    ),
    "pairs with a sign": ("cat ≠ cut\nbad x bed", ["cat – cut", "bad – bed"]),
    "a checklist in Markdown": (
        "- [ ] **salmon** (silent l)\n- [x] **mouse** (pl. mice)",
        ["salmon|silent l", "mouse|pl. mice"],
    ),
    "a sound before its word": ("Phoneme,Word\n/v/,van\n/uː/,moon", ["van||v", "moon||uː"]),
    "sounds in plain lines": ("/θ/: bath\n/ð/: mother", ["bath||θ", "mother||ð"]),
    "sounds with advice": (
        "/θ/,Put the tip out.\n/s/,Keep it in.",
        ["/θ/|Put the tip out.", "/s/|Keep it in."],
    ),
    "a translation with IPA's letters": (
        "knee,knæ\nteacher,lærer\nhorse,hest",
        ["knee|knæ", "teacher|lærer", "horse|hest"],
    ),
    "respellings": ("Word,Pronunciation\nlight,lyte\nlaugh,laff", ["light|lyte", "laugh|laff"]),
    "parts of speech": (
        "*lend v. 借出\ncalm adj. 平静的\nwork v. & n. 工作",
        ["lend|v. 借出", "calm|adj. 平静的", "work|v. & n. 工作"],
    ),
    "Anki's headers": (
        "#separator:tab\n#html:true\n#guid column:1\n#tags column:4\n"
        "x9Qa\t<b>knee</b>&nbsp;[sound:knee.mp3]\trodilla\tbody\n",
        ["knee|rodilla"],
    ),
    "Anki with the answer in English": (
        "#separator:Semicolon\n#columns:Front;Back\nla rodilla;knee\nel codo;elbow<br>",
        ["knee|la rodilla", "elbow|el codo"],
    ),
    "a definition of two lines": (
        "knee\trodilla\n- de la pierna\nelbow\tcodo",
        ["knee|rodilla - de la pierna", "elbow|codo"],
    ),
    "a set on one line": (
        "knee,part of a leg;van,a small truck;",
        ["knee|part of a leg", "van|a small truck"],
    ),
    "dashes": (
        "knee - rodilla\nelbow – codo\nvan - fan",
        ["knee|rodilla", "elbow|codo", "van – fan"],
    ),
    "dashes between words": ("hot - cold\nbig - small", ["hot – cold", "big – small"]),
    "dashes in speech": (
        "Tom: How are you?\nWait - are you sure?",
        ["Tom: How are you?", "Wait - are you sure?"],
    ),
    "the translation first": ("rodilla - knee\ncodo - elbow", ["knee|rodilla", "elbow|codo"]),
    "the language's own name": ("Deutsch;Englisch\nHand;hand\nArm;arm", ["hand|Hand", "arm|Arm"]),
    "numbers as words": ("15,quince\n50,cincuenta", ["15|quince", "50|cincuenta"]),
    "pairs in two columns": ("van,fan\nvest,best", ["van – fan", "vest – best"]),
    "pairs under their sounds": (
        "| /l/ words | /r/ words |\n|---|---|\n| lock | rock |",
        ["lock – rock"],
    ),
    "pairs with hyphens": (
        "Pair,Words\nUH-UW,Full-Fool\nL-R,Lock-Rock",
        ["Full – Fool||ʊ", "Lock – Rock||l"],
    ),
    "pairs lined up with spaces": ("van   fan\nvest  best", ["van – fan", "vest – best"]),
    "pairs with their IPA": ("van /væn/ - fan /fæn/", ["van – fan"]),
    "capitals from Word": (
        "Van,Fan\nvest,best\nlock,rock",
        ["Van – Fan", "vest – best", "lock – rock"],
    ),
    "counting words": ("1,uno\n2,dos\n3,tres", ["1|uno", "2|dos", "3|tres"]),
    "numbered sounds": ("1,/θ/\n2,/s/", ["/θ/", "/s/"]),
    "lettered columns": ("A,B\nvan,fan\nlock,rock", ["van – fan", "lock – rock"]),
    "compounds": ("ping-pong\nwell-known\nT-shirt", ["ping-pong", "well-known", "T-shirt"]),
    "synonyms": ("happy,glad\nbig,large", ["happy|glad", "big|large"]),
    "words by position": (
        "Sound,Initial,Final\n/l/,lamp,ball\n/s/,,bus",
        ["lamp||l", "ball||l", "bus||s"],
    ),
    "lists side by side": (
        "Word,Meaning,Word,Meaning\nknee,rodilla,van,furgoneta",
        ["knee|rodilla", "van|furgoneta"],
    ),
}


@pytest.mark.parametrize("name", LISTS)
def test_each_column_keeps_its_meaning(name):
    text, wanted = LISTS[name]
    assert described(parse_table(text)) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("sit [sit]\nseat [si:t]\npull [pul]\npity [ˈpiti]\npot [pɔt]", "sɪt siːt pʊl ˈpɪti pɒt"),
        ("seat /sit/\npool /pul/", "siːt puːl"),
        ("media /ˈmiːdiə/\nhappy /ˈhæpi/", "ˈmiːdiə ˈhæpi"),
        ("wash [wɒ∫] 洗\nago [әˈgәu] 以前", "wɒʃ əˈɡəʊ"),
        ("record (v.)\nrecord n.\nlive, adjective", "rɪˈkɔːrd ˈrekərd laɪv"),
        ("word,type\nrecord,verb\nclose,adj.", "rɪˈkɔːrd kloʊs"),
    ],
)
def test_a_word_gets_the_sounds_that_its_list_means(text, wanted):
    assert sounds(parse_table(text)) == [f"/{ipa}/" for ipa in wanted.split()]


@pytest.mark.parametrize(("ipa", "cause"), [("/?I?/", "UTF-8"), ("/muːn/", "not like")])
def test_what_is_no_pronunciation_of_its_word_is_named_and_not_said(ipa, cause):
    table = parse_table(f"word,ipa\nvan,/væn/\nthing,{ipa}")
    (doubt,) = built(table)[1]
    assert "row 3" in doubt and cause in doubt
    assert sounds(table) == ["/væn/", "/θɪŋ/"]


def test_a_role_that_a_person_gives_is_final():
    table = parse_table("van,fan\nvest,best")
    assert 1 in table.remarks
    assert described(table.with_role(1, "note")) == ["van|fan", "vest|best"]
    assert described(table.with_roles(read_roles("skip, Word"))) == ["fan", "best"]
    assert described(replace(table, has_header=True)) == ["vest – best"]
    assert sounds(parse_table("thing,/muːn/").with_role(1, "pronunciation")) == ["/muːn/"]


def test_a_row_with_no_word_is_reported_as_left_out():
    (doubt,) = built(parse_table("word,note\nvan,\n,furgoneta"))[1]
    assert isinstance(doubt, Omission) and "row 3" in doubt


def test_a_document_is_read_as_word_shows_it(tmp_path):
    document = docx.Document()
    grid = document.add_table(2, 2)
    for at, text in enumerate(("No.", "Word", "1", "van")):
        grid.cell(*divmod(at, 2)).text = text
    paragraph = document.add_paragraph("foot")
    for change, text in (("w:del", "path"), ("w:ins", "ball")):
        wrapper = OxmlElement(change)
        wrapper.append(paragraph.add_run(text).element)
        paragraph._element.append(wrapper)
    document.save(tmp_path / "list.docx")
    assert described(read_table(tmp_path / "list.docx")) == ["van", "football"]


def test_turkish_from_excel_is_read(tmp_path):
    (tmp_path / "list.csv").write_bytes("winter,kış\nrain,yağmur\nsun,güneş\n".encode("cp1254"))
    table = read_table(tmp_path / "list.csv", progress=Progress(warn=str))
    assert described(table) == ["winter|kış", "rain|yağmur", "sun|güneş"]


WORDS = (
    "van fan Word IPA English record v. (n.) (gb) vs # 1. 13 - – : = * ? /θ/ /ɪç/ /?/ // [ ] {} "
    "[sit] /siːt/ {V} TH æ ∫ ә 想 ， думать é \u0301 ½ ² a.png <br> [sound:a] &nbsp; normal"
)
PIECES = [*WORDS.split(), "#separator:", "#tags column:", *'"/()\0\ud800', *" ,\t\n\n;|" * 4]


@pytest.mark.parametrize("seed", range(4))
def test_any_text_with_any_roles_gives_items_or_a_sentence(seed):
    source, read = random.Random(seed), 0
    for _ in range(150):
        text = "".join(source.choices(PIECES, k=source.randint(1, 25)))
        with suppress(InputError):
            table = parse_table(text)
            assert {*table.remarks} <= {*table.used_columns}
            read += bool(built(table)[0])
            roles = tuple(source.choices(ROLES, k=len(table.roles)))
            built(replace(table.with_roles(roles), has_header=not table.has_header))
    assert read > 100


@pytest.mark.parametrize("seed", range(20))
def test_the_order_of_columns_and_the_separator_change_nothing(seed):
    source = random.Random(seed)
    rows = [
        ("knee", "/niː/", "/n/", "rodilla", "n."),
        ("wash", "/wɑːʃ/", "/ʃ/", "lavar", "v."),
        ("thin", "/θɪn/", "/θ/", "delgado", "adj."),
    ]
    order, separator = source.sample(range(5), 5), source.choice("\t,;|")
    text = "\n".join(separator.join(row[at] for at in order) for row in rows)
    wanted = ["knee|n. rodilla|n", "wash|v. lavar|ʃ", "thin|adj. delgado|θ"]
    assert described(parse_table(text)) == wanted


def test_a_worksheets_blank_is_doubted():
    (doubt,) = built(parse_table("cat\nclass ______\ndog"))[1]
    assert "row 2: it has a blank" in doubt
