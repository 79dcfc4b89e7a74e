import os
import time

from core.runtime.files import ABANDONED, replacing


def test_a_killed_writers_draft_goes_at_the_next_write_but_a_live_or_foreign_one_stays(tmp_path):
    def left_behind(name, age):
        with replacing(tmp_path / name) as draft:
            draft.write_text("old")
        draft.write_text("half")
        os.utime(draft, (time.time() - age,) * 2)
        return draft

    live, foreign = left_behind("a.tonguetip", 0), left_behind("b.tonguetip", 2 * ABANDONED)
    dead = left_behind("a.tonguetip", 2 * ABANDONED)
    with replacing(tmp_path / "a.tonguetip") as draft:
        draft.write_text("new")
    assert (dead.exists(), live.exists(), foreign.exists()) == (False, True, True)
    assert (tmp_path / "a.tonguetip").read_text() == "new"
