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
    with pytest.raises(InputError, match="close any program"), atomic_write(path) as temporary:
        temporary.write_text("new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_cache_that_cannot_be_written_names_its_variable():
    with pytest.raises(InputError, match="TONGUETIP_CACHE"), atomic_write(cache_folder() / "voice"):
        failing(errno.EROFS)()
