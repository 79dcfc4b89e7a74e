"""Weights on disk: safetensors in half precision."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from core.runtime.errors import InputError
from core.runtime.files import replacing


def save_weights(model: nn.Module, path: Path) -> None:
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in model.state_dict().items()
    }
    with replacing(path) as draft:
        draft.write_bytes(save(tensors))


def load_weights(model: nn.Module, path: Path) -> None:
    try:
        model.load_state_dict(load_file(path))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise InputError(
            f"{path} is missing or does not hold this model's weights; "
            "name a file that `tonguetip train` wrote."
        ) from error
