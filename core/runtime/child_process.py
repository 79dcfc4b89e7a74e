"""Run work that holds the interpreter lock in a process of its own, so that other threads go on."""

import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from core.runtime.progress import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
POLL_SECONDS = 0.05


def in_child_process(work: Callable[[Progress], Result], task: str, progress: Progress) -> Result:
    """Return `work(progress)`, or raise what it raises. Cancelling ends the child at once.

    The child is spawned, so `work` and its result are pickled, and it has no context variables.
    """
    import multiprocessing

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    with ours:
        with theirs:
            child.start()
        try:
            done = 0.0
            while True:
                progress.report(task, done)
                if not ours.poll(POLL_SECONDS):
                    continue
                match ours.recv():
                    case ("ready",):
                        ours.send(work)
                    case ("report", name, fraction):
                        task, done = name, fraction
                    case ("warn", warning):
                        progress.warn(warning)
                    case ("result", result):
                        return result
                    case ("error", error):
                        raise error
        except (EOFError, ConnectionError) as error:
            raise ChildProcessError(f"{task} stopped unexpectedly") from error
        finally:
            child.kill()
            child.join()


def _serve(parent: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    progress = Progress(
        lambda task, done: parent.send(("report", task, done)),
        lambda warning: parent.send(("warn", warning)),
    )
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        parent.send(("ready",))
        try:
            parent.send(("result", parent.recv()(progress)))
        except Exception as error:
            error.add_note(traceback.format_exc())
            parent.send(("error", error))
