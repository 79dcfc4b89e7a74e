"""Which processor runs the networks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from core.runtime.errors import InputError
from core.runtime.progress import Progress

if TYPE_CHECKING:
    import torch

DEVICES = ("auto", "cpu", "cuda", "mps")
Result = TypeVar("Result")


def choose_device(name: str = "auto") -> "torch.device":
    """`auto` takes a graphics processor when there is one."""
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    usable = [kind for kind, found in present.items() if found] + ["cpu"]
    if name != "auto" and name not in usable:
        raise InputError(f"This computer has no {name} device that PyTorch can use; choose cpu.")
    return torch.device(usable[0] if name == "auto" else name)


def device_name(name: str = "auto") -> str:
    """As a status bar would show it."""
    import torch

    device = choose_device(name)
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return "Apple GPU" if device.type == "mps" else "CPU"


def on_device(work: Callable[[str], Result], name: str, progress: Progress) -> Result:
    """`work(name)`, done again on the CPU if the graphics processor runs out of memory."""
    try:
        return work(name)
    except RuntimeError as error:  # CUDA has a subclass for this and Apple's backend has not
        if "out of memory" not in str(error) or choose_device(name).type == "cpu":
            raise
    progress.warn("The graphics processor ran out of memory, so the CPU does this work.")
    return work("cpu")
