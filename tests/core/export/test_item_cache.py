import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import av
import numpy as np
import pytest

from core.export import item_processes
from core.export.formats import export_lesson
from core.export.item_jobs import ItemMaker
from core.export.options import ExportOptions
from core.languages.personal import remember
from core.lesson.lesson import Item, Utterance
from core.lesson.media import Media
from core.pipeline.appearance import stage_for
from core.pipeline.scenes import item_take
from core.runtime import installation, result_cache
from core.runtime.downloads import Offline
from core.runtime.fingerprint import Fingerprints
from core.runtime.progress import QUIET, Progress
from tests.humming import hum


@pytest.fixture
def cache():
    return Path(os.environ[result_cache.FOLDER_VARIABLE])


@pytest.fixture
def made(monkeypatch):
    """The text of each item that this process has had to make."""
    texts, prepare = [], ItemMaker.prepare

    def noting(self, alone, *others):
        texts.append(alone.items[0].label)
        return prepare(self, alone, *others)

    monkeypatch.setattr(ItemMaker, "prepare", noting)
    return texts


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Returns the file's bytes and the warnings."""
    monkeypatch.setattr("core.speech.synthesis.speak", hum)

    def run(lesson, name="a.mp4", cached=True):
        warnings = []
        with monkeypatch.context() as patch:
            if not cached:
                patch.setenv(result_cache.FOLDER_VARIABLE, "off")
            export_lesson(lesson, tmp_path / name, progress=Progress(warn=warnings.append))
        return (tmp_path / name).read_bytes(), warnings

    return run


def speaking(lesson, **changes):
    return replace(lesson, speech=replace(lesson.speech, **{"voice": None} | changes))


def looking(lesson, **changes):
    return replace(lesson, appearance=replace(lesson.appearance, **changes))


def with_last(lesson, **changes):
    return replace(lesson, items=(*lesson.items[:-1], replace(lesson.items[-1], **changes)))


def variations(value, chance):
    """Copies of a value, each with one part changed: every field, and one of each sequence."""
    if isinstance(value, Media):
        yield Media(value.name, value.data + b"x")
    elif is_dataclass(value):
        for name in (field.name for field in fields(value)):
            for other in variations(getattr(value, name), chance):
                yield replace(value, **{name: other})
    elif type(value) is tuple and value:
        at = chance.randrange(len(value))
        yield from ((*value[:at], it, *value[at + 1 :]) for it in variations(value[at], chance))
    elif isinstance(value, dict) and value:
        key = chance.choice(list(value))
        yield from (value | {key: other} for other in variations(value[key], chance))
    elif isinstance(value, np.ndarray):
        yield np.nextafter(value, np.inf)
    else:
        yield value + 1 if isinstance(value, int | float) else repr(value)


def test_any_change_to_a_lesson_changes_its_fingerprint(full):
    lessons = [full, *variations(full, random.Random(0))]
    assert len(set(map(Fingerprints().of, lessons))) == len(lessons) > 80
    with pytest.raises(TypeError):
        Fingerprints().of(lambda: full)


def test_after_any_edit_a_cached_export_equals_a_fresh_one(lesson_of, export):
    def with_personal_word(lesson):
        remember("key", "keɪ", "us")
        return lesson

    edits = [
        with_personal_word,
        lambda it: speaking(it, speed=1.5),
        lambda it: looking(it, ink="red"),
        lambda it: with_last(it, note="mind the vowel"),
        lambda it: with_last(it, said=Utterance("blorft")),
        lambda it: replace(it, items=it.items[::-1]),
    ]
    random.Random(0).shuffle(edits)
    lesson = speaking(lesson_of("key\nsee", fps=1))
    films = [export(lesson)]
    for edit in edits:
        films.append(export(lesson := edit(lesson)))
        assert films[-1] == export(lesson, cached=False) != films[-2]


@pytest.mark.parametrize("name", ["a.mp4", "a.html"])
def test_only_a_changed_item_is_made_again(lesson_of, export, made, name):
    lesson = speaking(lesson_of("/ø/\nkey", fps=1))
    first = export(lesson, name)
    made.clear()
    assert export(lesson, name) == first and first[1] and not made
    export(replace(lesson_of("see\n/ø/", fps=1), speech=lesson.speech, title="Other"), name)
    assert set(made) == {"see"}


def test_a_damaged_or_unwritable_cache_changes_nothing(lesson_of, export, cache, monkeypatch):
    lesson = speaking(lesson_of("key\nsee", fps=1))
    fresh = export(lesson)
    for path in cache.glob("*.cached"):
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)
    assert export(lesson) == fresh
    monkeypatch.setenv(result_cache.FOLDER_VARIABLE, str(path / "in a file"))
    assert export(lesson) == fresh


def test_two_exports_at_once_are_the_same(lesson_of, tmp_path):
    lesson, paths = lesson_of("key\nsee", fps=1), [tmp_path / "a.mp4", tmp_path / "b.mp4"]
    with ThreadPoolExecutor() as threads:
        list(threads.map(export_lesson, [lesson, lesson], paths))
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_a_quiz_that_lacked_a_voice_is_made_again(lesson_of, export, monkeypatch):
    def only_one(timeline, voice, progress):
        if voice != voices.setdefault("first", voice):
            raise Offline("No network.")
        return hum(timeline, voice, progress)

    lesson, voices = speaking(lesson_of("ship vs sheep", fps=1)), {}
    with monkeypatch.context() as patch:
        patch.setattr("core.speech.synthesis.speak", only_one)
        assert "does without the voice" in export(lesson, "a.html")[1][0]
    assert not export(lesson, "a.html")[1]


def test_nothing_is_kept_from_another_version(tmp_path, monkeypatch):
    def key(started):
        monkeypatch.setattr(installation, "STARTED", started)
        cache = result_cache.open_result_cache(())
        return cache.folder and cache.key("inputs")

    monkeypatch.setattr(installation, "OWN_FOLDERS", [tmp_path])
    (tmp_path / "table.tsv").write_text("old")
    before = key(time.time() + 1)
    (tmp_path / "table.tsv").write_text("new")
    os.utime(tmp_path / "table.tsv", (0, 0))
    assert before != key(time.time() + 1) is not None
    assert key(time.time() - 60) is None  # the old version may still be running


def test_the_cache_drops_what_was_used_longest_ago(cache, monkeypatch):
    monkeypatch.setattr(result_cache, "TOTAL_BYTES", 250)
    results = result_cache.ResultCache(cache)
    (cache / "mine.txt").write_bytes(bytes(1000))
    for age, key in enumerate("abc", 1):
        results.write(key, 100, lambda path: path.write_bytes(bytes(100)))
        os.utime(cache / f"{key}.cached", (0, time.time() - age))
    results.read("c", Path.read_bytes)
    results.trim()
    assert {path.name.split(".")[0] for path in cache.iterdir()} == {"a", "c", "mine"}


def test_a_child_process_gives_the_same_film_and_omissions(lesson_of, export, made, monkeypatch):
    def start_and_wait(self, *arguments):
        start(self, *arguments)
        self._children[0].result()

    lesson, start = lesson_of("key\nsee", fps=1), item_processes.ItemProcesses.start
    lesson = replace(lesson, items=(*lesson.items, Item(Utterance("你好"))))
    alone = export(lesson, cached=False)
    made.clear()
    monkeypatch.setattr("core.export.finished_items.children_for", lambda lesson, items: 1)
    monkeypatch.setattr(item_processes.ItemProcesses, "start", start_and_wait)
    assert export(lesson) == alone and alone[1] and "see" not in made


def test_a_childs_voiced_item_is_not_kept_as_a_silent_one(lesson_of, tmp_path, monkeypatch):
    def speak(timeline, voice, progress):
        if timeline.words[0].text == "see":
            raise Offline("No network.")
        return hum(timeline, voice, progress)

    def start(self, count, maker, tasks):
        item_processes._finish_items(maker, tasks[-1:], "cpu", QUIET)

    monkeypatch.setattr("core.speech.synthesis.speak", speak)
    monkeypatch.setattr("core.export.finished_items.children_for", lambda lesson, items: 1)
    monkeypatch.setattr(item_processes.ItemProcesses, "start", start)
    silent, options = lesson_of("key\nsee\ntea", fps=1), ExportOptions("png")
    export_lesson(speaking(silent), f"{tmp_path}/first/", options, Progress(warn=str))
    export_lesson(silent, f"{tmp_path}/silent/", options)
    assert not list(tmp_path.glob("silent/*/*.wav"))


def test_a_take_says_when_networks_draw_it(lesson_of, monkeypatch):
    lesson = lesson_of("key")
    assert not item_take(lesson, *lesson.items).scene.learned
    monkeypatch.setitem(vars(stage_for(lesson).style), "is_learned", True)
    assert item_take(lesson, *lesson.items).scene.learned
    monkeypatch.setattr(item_processes, "CORES", 16)
    assert not item_processes.children_for(lesson, 100)


def test_a_slow_step_reuses_the_views_that_it_would_draw(lesson_of):
    lesson = lesson_of("wine", fps=10)
    both, slow = (item_take(lesson, *lesson.items, steps=it).scene for it in (None, ("slow",)))
    frames = [both.frame(time) for time in both.prepared_times(10)]
    own = [slow.frame(time) for time in slow.prepared_times(10)]
    assert len({id(frame.patches[0]) for frame in frames}) <= len(own) + 2 < len(frames)
    for shared, drawn in zip(frames[-len(own) :], own, strict=True):
        assert abs(shared.picture().astype(int) - drawn.picture()).mean() < 0.01


def test_joined_steps_and_items_show_each_frame_at_its_time(lesson_of, export, tmp_path):
    lesson = lesson_of("word\tpattern\nsee\tnormal pause normal\n# End\nkey\tnormal", fps=7)
    export(lesson)
    export_lesson(looking(lesson, ground="#f3f0ea"), f"{tmp_path}/a.mov")
    with av.open(tmp_path / "a.mp4") as joined, av.open(tmp_path / "a.mov") as whole:
        assert joined.streams.video[0].average_rate == 7
        for one, other in zip(joined.decode(video=0), whole.decode(video=0), strict=True):
            first, second = (it.to_ndarray(format="gray").astype(int) for it in (one, other))
            assert one.time == pytest.approx(other.time)
            assert np.percentile(abs(first - second), 99.9) < 40
