import errno
import json
import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from core.export.outputs import FilesInTheWay, write_outputs
from core.export.record import RECORD_NAME
from core.runtime.errors import InputError


def export(folder, *names, maker="lesson", replace=False, kind="items", text="made"):
    with write_outputs(maker, replace) as outputs:
        draft = outputs.folder(folder, names, kind, clears_kind=True).draft
        for name in names:
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)


def shown(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*")}


def everything(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_moved_folder_loses_only_its_own_unchanged_stale_clips(tmp_path):
    export(tmp_path / "a", "1.mp4", "2.mp4", "3.mp4", "4.mp4", "5/tonguetip-000000.png")
    export(tmp_path / "a", "p.mp4", kind="phonemes")
    export(tmp_path / "a", "other.mp4", maker="another lesson")
    folder = Path(shutil.copytree(tmp_path / "a", tmp_path / "b", copy_function=shutil.copyfile))
    (folder / "3.mp4").write_text("mine")
    (folder / "4.mp4").chmod(0o444)
    shutil.copy(folder / "2.mp4", folder / "copy.mp4")
    export(folder, "1.mp4", text="new")
    kept = dict.fromkeys(("4.mp4", "p.mp4", "other.mp4", "copy.mp4"), "made")
    assert shown(folder) == {"1.mp4": "new", "3.mp4": "mine", **kept}


@pytest.mark.parametrize("origin", ["user", "edit", "another lesson"])
def test_a_file_that_is_not_its_own_needs_replace(tmp_path, origin):
    if origin != "user":
        export(tmp_path, "a.mp4", maker="lesson" if origin == "edit" else origin)
    if origin != "another lesson":
        (tmp_path / "a.mp4").write_text("mine")
    before = everything(tmp_path)
    with pytest.raises(FilesInTheWay, match=r"a\.mp4.*--replace"), write_outputs("lesson") as out:
        out.folder(tmp_path, ["a.mp4"])
        pytest.fail("the slow work began")
    assert everything(tmp_path) == before
    export(tmp_path, "a.mp4", replace=True)
    export(tmp_path, "a.mp4", text="new")
    assert shown(tmp_path) == {"a.mp4": "new"}


def test_a_file_saved_during_the_export_is_not_replaced(tmp_path):
    with pytest.raises(FilesInTheWay), write_outputs() as outputs:
        outputs.extra_file(tmp_path / "a.srt").write_text("made")
        (tmp_path / "a.srt").write_text("mine")
    assert shown(tmp_path) == {"a.srt": "mine"}


def test_the_record_shows_no_name_path_or_lesson_id(tmp_path):
    export(tmp_path, "Maria.mp4", maker="0123456789ab")
    record = (tmp_path / RECORD_NAME).read_text().lower()
    assert not any(private in record for private in ("maria", "0123456789ab", tmp_path.name))


@pytest.mark.parametrize("damage", ["empty", "binary", "deep", "paths", "swapped", "link"])
def test_a_bad_record_deletes_nothing(tmp_path, damage):
    folder, outside = tmp_path / "clips", tmp_path / "outside.mp4"
    export(folder, "a.mp4")
    record = folder / RECORD_NAME
    ((key, entry),) = json.loads(record.read_text()).items()
    outside.write_text("made")
    (folder / "a.mp4").rename(folder / "mine.mp4")
    names = ("mine.mp4", "../outside.mp4", str(outside))
    if damage == "link":
        record.unlink()
        try:
            record.symlink_to(outside)
        except OSError:
            pytest.skip("this account cannot make links")
    else:
        contents = {
            "empty": b"",
            "binary": b'{"\xff\x00',
            "deep": b"[" * 100_000,
            "paths": json.dumps(dict.fromkeys(names, entry)).encode(),
            "swapped": json.dumps({key: names[:2], entry[1]: entry}).encode(),
        }
        record.write_bytes(contents[damage])
    export(folder, "b.mp4", text="new")
    assert shown(folder) == {"mine.mp4": "made", "b.mp4": "new"} and outside.read_text() == "made"


@pytest.mark.parametrize("failure", [OSError(errno.EIO, "Input/output error"), KeyboardInterrupt()])
@pytest.mark.parametrize("hard_links", [True, False])
def test_whichever_rename_fails_every_file_is_as_it_was(tmp_path, monkeypatch, failure, hard_links):
    export(tmp_path, "1.mp4", "2.mp4", "stale.mp4")
    (tmp_path / "times.json").write_text("old")
    before, rename = everything(tmp_path), Path.replace

    def refuse(*paths):
        raise PermissionError

    def failing(source, target):
        if next(calls) == fails_at:
            raise failure
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    for fails_at in count():  # noqa: B007
        calls = count()
        try:
            with write_outputs("lesson") as outputs:
                outputs.named_file(tmp_path / "times.json").write_text("new")
                outputs.named_file(tmp_path / "new" / "deep" / "a.tsv").write_text("new")
                draft = outputs.folder(tmp_path, ["[123].mp4"], "items", clears_kind=True).draft
                for number in "123":
                    (draft / f"{number}.mp4").write_text("new")
            break
        except (InputError, KeyboardInterrupt):
            assert everything(tmp_path) == before
    assert fails_at >= 8
    left = {RECORD_NAME, "1.mp4", "2.mp4", "3.mp4", "times.json", "new"}
    assert {path.name for path in tmp_path.iterdir()} == left


def test_an_old_file_that_cannot_be_put_back_is_kept_and_named(tmp_path, monkeypatch):
    (tmp_path / "a").write_text("old")
    rename, calls = Path.replace, count()

    def failing(source, target):
        if next(calls):
            raise OSError(errno.EIO, "Input/output error")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(InputError) as caught, write_outputs() as outputs:
        for name in "ab":
            outputs.named_file(tmp_path / name).write_text("new")
    (backup,) = tmp_path.glob(".*")
    assert backup.read_text() == "old" and backup.name in str(caught.value)
