"""Run work on several threads, with its results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

In = TypeVar("In")
Out = TypeVar("Out")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
WORKERS = min(CORES, 4)


def parallel_map(
    work: Callable[[In], Out], items: Iterable[In], workers: int = WORKERS, ahead: int = 2
) -> Iterator[Out]:
    """Like `map`, but on other threads. When it reads an item, at most `workers + ahead` of
    the earlier ones are unfinished."""
    waiting: deque[Future[Out]] = deque()
    with ThreadPoolExecutor(workers, "frames") as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > workers + ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
