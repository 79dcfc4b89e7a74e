"""Choose the processor that runs the networks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from core.runtime.errors import InputError
from core.runtime.progress import Fallback, Progress

if TYPE_CHECKING:
    import torch
    from threadpoolctl import ThreadpoolController

DEVICES = ("auto", "cpu", "cuda", "mps")
Result = TypeVar("Result")
_preferred = "auto"


@contextmanager
def preferred_device(name: str) -> Iterator[None]:
    """Make `auto` mean this device on every thread. A command's --device is applied this way."""
    global _preferred
    if name not in ("auto", "cpu"):
        choose_device(name)  # refuses at once a device that is not there
    before, _preferred = _preferred, name
    try:
        yield
    finally:
        _preferred = before


def device_preference() -> str:
    return _preferred


def choose_device(name: str = "auto") -> "torch.device":
    """Return the named device. `auto` takes the preferred one, or else a graphics processor."""
    import torch

    name = _preferred if name == "auto" else name
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    usable = [kind for kind, found in present.items() if found] + ["cpu"]
    if name != "auto" and name not in usable:
        raise InputError(f"This computer has no {name} device that PyTorch can use; choose cpu.")
    return torch.device(usable[0] if name == "auto" else name)


def device_name(name: str = "auto") -> str:
    """Return the device's name as a status bar shows it."""
    import torch

    device = choose_device(name)
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return "Apple GPU" if device.type == "mps" else "CPU"


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this thread's PyTorch operations on one core, and leave other threads' as they are.

    A small network gains less from splitting each operation than from running on several threads.
    """
    import torch

    torch.get_num_threads()  # a thread's first use of PyTorch would undo the limit
    with _openmp().limit(limits=1):
        yield


@cache
def _openmp() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")


def run_with_cpu_fallback(work: Callable[[str], Result], name: str, progress: Progress) -> Result:
    """Call `work(name)`, and retry on the CPU if the graphics processor runs out of memory."""
    try:
        return work(name)
    except RuntimeError as error:  # CUDA has a subclass for this, but Apple's backend has none
        if "out of memory" not in str(error) or choose_device(name).type == "cpu":
            raise
    progress.warn(Fallback("The graphics processor ran out of memory, so the CPU does this work."))
    return work("cpu")
