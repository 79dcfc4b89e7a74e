import multiprocessing
import os
import time

import pytest

from core.runtime.child_process import in_child_process
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import QUIET, Progress


def refuse(progress):
    progress.warn("Careful.")
    raise InputError("That is wrong.")


def never_end(progress):
    progress.report("Stuck", 0.5)
    time.sleep(3600)


def crash(progress):
    os._exit(1)


def test_warnings_and_errors_reach_the_caller():
    warnings = []
    with pytest.raises(InputError, match="That is wrong"):
        in_child_process(refuse, "Trying", Progress(warn=warnings.append))
    assert warnings == ["Careful."]


def test_cancelling_ends_a_child_that_makes_no_more_reports():
    def cancel(task, done):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        in_child_process(never_end, "Trying", Progress(cancel))
    assert not multiprocessing.active_children()


def test_a_child_that_crashes_is_an_error():
    with pytest.raises(ChildProcessError, match="Trying stopped"):
        in_child_process(crash, "Trying", QUIET)
