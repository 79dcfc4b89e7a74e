import errno
import os
import time
from pathlib import Path

import pytest

from core.runtime.errors import InputError
from core.runtime.files import ABANDONED_SECONDS, atomic_write
from core.runtime.folders import cache_folder


def test_the_next_write_removes_an_abandoned_temporary_file_but_no_live_or_foreign_one(tmp_path):
    def left_behind(name, age):
        with atomic_write(tmp_path / name) as temporary:
            temporary.write_text("old")
        temporary.write_text("half")
        os.utime(temporary, (time.time() - age,) * 2)
        return temporary

    live, foreign = left_behind("a.tonguetip", 0), left_behind("b.tonguetip", 2 * ABANDONED_SECONDS)
    dead = left_behind("a.tonguetip", 2 * ABANDONED_SECONDS)
    with atomic_write(tmp_path / "a.tonguetip") as temporary:
        temporary.write_text("new")
    assert (dead.exists(), live.exists(), foreign.exists()) == (False, True, True)
    assert (tmp_path / "a.tonguetip").read_text() == "new"


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_failure_in_a_temporary_file_is_reported_under_the_final_name(tmp_path):
    raises = pytest.raises(InputError, match=r"a\.TextGrid: No space.*; free some space")
    with raises, atomic_write(tmp_path / "a.TextGrid") as temporary, atomic_write(temporary):
        failing(errno.ENOSPC)()
    assert not list(tmp_path.iterdir())


def test_a_file_that_another_program_holds_is_kept_and_the_way_out_given(tmp_path, monkeypatch):
    path = tmp_path / "a.pptx"
    path.write_text("old")
    monkeypatch.setattr(Path, "replace", failing(errno.EACCES))
    monkeypatch.setattr("core.runtime.files.RETRY_SECONDS", (0, 0))
    raises = pytest.raises(InputError, match=r"close any program.*kept as .*a \(new\)\.pptx")
    with raises, atomic_write(path) as temporary:
        temporary.write_text("new")
    left = {each.name: each.read_text() for each in tmp_path.iterdir()}
    assert left == {"a.pptx": "old", "a (new).pptx": "new"}


def test_a_file_that_is_held_for_a_moment_is_written(tmp_path, monkeypatch):
    tries = iter([failing(errno.EACCES), failing(errno.EACCES), Path.replace])
    monkeypatch.setattr(Path, "replace", lambda *paths: next(tries)(*paths))
    with atomic_write(tmp_path / "a") as temporary:
        temporary.write_text("new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a", "new")]


def test_a_read_only_file_is_not_replaced(tmp_path):
    path = tmp_path / "a"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"), atomic_write(path) as temporary:
        temporary.write_text("new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_a_link_is_written_through_and_its_file_keeps_its_permissions(tmp_path):
    link, real = tmp_path / "link", tmp_path / "shared" / "real"
    real.parent.mkdir()
    real.write_text("old")
    real.chmod(0o660)
    link.symlink_to("shared/real")
    with atomic_write(link) as temporary:
        temporary.write_text("new")
    assert (link.is_symlink(), real.read_text()) == (True, "new")
    assert real.stat().st_mode & 0o777 == 0o660


def test_a_cache_that_cannot_be_written_names_its_variable():
    with pytest.raises(InputError, match="TONGUETIP_CACHE"), atomic_write(cache_folder() / "voice"):
        failing(errno.EROFS)()
