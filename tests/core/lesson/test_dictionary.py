from dataclasses import replace
from pathlib import Path

from core.languages.personal import forget, remember
from core.lesson.dictionary import with_entry, with_new_words, with_own_dictionary
from core.lesson.editing import insert_items
from core.lesson.files import open_lesson, save_lesson
from core.lesson.lesson import Item, Lesson, Utterance
from core.lesson.media import read_media
from core.pipeline.utterances import ready_timeline, timeline_of, transcription


def lesson_of(*texts):
    return Lesson(items=tuple(Item(Utterance(text)) for text in texts))


def said(lesson):
    return [transcription(lesson, item) for item in lesson.items]


def test_a_saved_lesson_speaks_the_same_with_another_dictionary_or_none(tmp_path):
    remember("Xiaoming", "ʃaʊˈmɪŋ", "us")
    remember("Xiaomei", "ʃaʊˈmeɪ", "us")
    lesson = lesson_of("Xiaoming's", "think")
    assert said(lesson) == ["/ʃaʊˈmɪŋz/", "/θɪŋk/"]
    save_lesson(lesson, tmp_path / "a")
    forget("Xiaoming", "us")
    remember("think", "fɪŋk", "us")
    opened = open_lesson(tmp_path / "a")
    assert said(opened) == ["/ʃaʊˈmɪŋz/", "/θɪŋk/"]
    assert [entry.word for entry in opened.speech.dictionary] == ["xiaoming"]


def test_an_edit_takes_entries_only_for_words_that_are_new_to_the_lesson():
    before = with_own_dictionary(lesson_of("think"))
    remember("think", "fɪŋk", "us")
    remember("three", "fɹi", "us")
    after = with_new_words(insert_items(before, lesson_of("think three").items), before)
    assert [entry.word for entry in after.speech.dictionary] == ["three"]


def test_an_entry_is_not_saved_once_its_word_has_gone(tmp_path):
    lesson = with_entry(lesson_of("Xiaoming"), "Xiaoming", "ʃaʊˈmɪŋ", "us")
    save_lesson(replace(lesson, items=()), tmp_path / "a")
    assert open_lesson(tmp_path / "a").speech.dictionary == ()


def test_an_old_lesson_follows_this_computer_until_it_is_saved(format_1, tmp_path):
    remember("ship", "sɪp", "gb")
    old = replace(open_lesson(format_1), items=lesson_of("ship").items)
    save_lesson(old, tmp_path / "a")
    assert said(old) == ["/sɪp/"]
    forget("ship", "gb")
    assert (said(old), said(open_lesson(tmp_path / "a"))) == (["/ʃɪp/"], ["/sɪp/"])


def test_a_recording_is_aligned_again_when_the_dictionary_changes():
    recording = read_media(Path(__file__).parents[1] / "speech" / "boat.TextGrid")
    words = [word.text for word in timeline_of(Lesson(), Utterance(recording=recording)).words]
    sound = read_media(Path(__file__).parents[1] / "speech" / "boat.ogg")
    utterance = Utterance(" ".join(words), recording=sound)
    lesson = with_own_dictionary(Lesson(items=(Item(utterance),)))
    assert "v" not in [phone.symbol for phone in timeline_of(lesson, utterance).phones]
    changed = with_entry(lesson, "boat", "voʊt", "us")
    assert ready_timeline(changed, utterance) is None
    assert "v" in [phone.symbol for phone in timeline_of(changed, utterance).phones]
    assert ready_timeline(changed, utterance) == timeline_of(changed, utterance)
