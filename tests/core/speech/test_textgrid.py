import pytest
from praatio import textgrid

from core.animation.timing import plan_timeline
from core.languages.en.inventory import LEARNER_ERRORS
from core.languages.registry import inventory
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.speech.textgrid import read_textgrid, write_textgrid

WORDS = [(0.1, 0.4, "top")]


def save_textgrid(tmp_path, form="long_textgrid", **tiers):
    grid = textgrid.Textgrid()
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, 2))
    path = tmp_path / "take.TextGrid"
    grid.save(str(path), form, includeBlankSpaces=True)
    return path


def tenth_second_intervals(labels):
    return [(i / 10, (i + 1) / 10, label) for i, label in enumerate(labels.split(), 1)]


def sounds(timeline):
    return [(phone.ipa, round(phone.start, 3), round(phone.end, 3)) for phone in timeline.phones]


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_a_timeline_survives_a_round_trip(tmp_path, accent):
    every = ", ".join(f"/{sound.printed}/" for sound in (*inventory(accent), *LEARNER_ERRORS))
    timeline = plan_timeline(f"“Don't drop the water bottle,” she said. {every}", accent)
    write_textgrid(timeline, tmp_path / "é.TextGrid")
    again = read_textgrid(tmp_path / "é.TextGrid", accent)
    assert sounds(again) == sounds(timeline)
    assert [word.text for word in again.words[:7]] == [word.text for word in timeline.words[:7]]
    assert [phone.stress for phone in again.phones] == [phone.stress for phone in timeline.phones]
    assert again.duration == pytest.approx(timeline.duration)


@pytest.mark.parametrize("labels", ["T AA1 P sp", "t aa p sil", "t ɑ p"])
@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them_read_alike(tmp_path, labels, form, encoding):
    path = save_textgrid(tmp_path, form, Phone=tenth_second_intervals(labels), Word=WORDS)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    timeline = read_textgrid(path, "us")
    assert sounds(timeline) == [("tʰ", 0.1, 0.2), ("ɑ", 0.2, 0.3), ("p", 0.3, 0.4)]
    assert [phone.letters for phone in timeline.phones] == [(0, 1), (1, 2), (2, 3)]


def test_words_alone_get_their_dictionary_sounds(tmp_path):
    timeline = read_textgrid(save_textgrid(tmp_path, Mary=[(0.5, 1.5, "CHEESE\nNoun")]), "us")
    assert [phone.symbol for phone in timeline.phones] == ["tʃ", "i", "z"]
    assert (timeline.phones[0].start, timeline.phones[-1].end) == (0.5, 1.5)


def test_phones_alone_make_a_word_between_pauses(tmp_path):
    timeline = read_textgrid(
        save_textgrid(tmp_path, phones=tenth_second_intervals("R IH1 PT sil N OW1")), "us"
    )
    assert [word.text for word in timeline.words] == ["rɪpt", "noʊ"]
    assert sounds(timeline)[3] == ("t", 0.35, 0.4)


def test_a_symbol_without_a_clip_is_named(tmp_path):
    warnings = []
    path = save_textgrid(tmp_path, words=WORDS, phones=tenth_second_intervals("t ʭ p"))
    timeline = read_textgrid(path, "us", Progress(warn=warnings.append))
    assert [phone.symbol for phone in timeline.phones] == ["t", "ɑ", "p"]
    assert "ʭ" in warnings[0]
    with pytest.raises(InputError, match=r"take\.TextGrid at 0\.10 s.*ʭ"):
        read_textgrid(save_textgrid(tmp_path, phones=tenth_second_intervals("t ʭ p")), "us")


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("kept", [0, 0.1, 0.5, 0.75, 0.9])
def test_a_file_that_is_cut_short_is_refused(tmp_path, form, kept):
    path = save_textgrid(tmp_path, form, words=WORDS, phones=tenth_second_intervals("T AA1 P"))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match=r"take\.TextGrid"):
        read_textgrid(path, "us")


def test_a_file_with_no_labels_is_refused(tmp_path):
    with pytest.raises(InputError, match="no labelled intervals"):
        read_textgrid(save_textgrid(tmp_path, words=[]), "us")
