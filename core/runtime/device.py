"""Which processor runs the networks."""

from typing import TYPE_CHECKING

from core.runtime.errors import InputError

if TYPE_CHECKING:
    import torch

DEVICES = ("auto", "cpu", "cuda", "mps")


def choose_device(name: str = "auto") -> "torch.device":
    """`auto` takes a graphics processor when there is one."""
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    usable = [kind for kind, found in present.items() if found] + ["cpu"]
    if name != "auto" and name not in usable:
        raise InputError(f"This computer has no {name} device that PyTorch can use; choose cpu.")
    return torch.device(usable[0] if name == "auto" else name)
