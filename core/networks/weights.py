"""Tensors on disk, as safetensors. Weights are kept in half precision."""

from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from core.media.limits import read_file
from core.runtime.errors import InputError
from core.runtime.files import atomic_write

# Weights that were saved with project formats 1 and 2 use these names in their keys.
_RENAMED = {
    "hearing": "mel_encoder",
    "listener": "audio_to_lip",
    "sight": "video_encoder",
    "spots": "keypoint_embedding",
    "nudges": "residual_field",
    "homes": "base_positions",
}


def write_tensors(tensors: Mapping[str, Tensor], path: Path) -> None:
    with atomic_write(path) as temporary:
        temporary.write_bytes(save({name: t.cpu().contiguous() for name, t in tensors.items()}))


def read_tensors(path: Path) -> dict[str, Tensor]:
    return unpack_tensors(read_file(path), str(path))


def save_weights(model: nn.Module, path: Path) -> None:
    tensors = model.state_dict().items()
    write_tensors({name: t.half() if t.is_floating_point() else t for name, t in tensors}, path)


def load_weights(model: nn.Module, path: Path) -> None:
    set_weights(model, read_tensors(path), str(path))


def set_weights(model: nn.Module, tensors: Mapping[str, Tensor], name: str) -> None:
    try:
        model.load_state_dict(tensors)
    except RuntimeError as error:
        raise InputError(
            f"{name} holds another model's weights; name a file that `tonguetip train` wrote "
            "for this one."
        ) from error


def unpack_tensors(data: bytes, name: str) -> dict[str, Tensor]:
    try:
        tensors = load(data)
    except SafetensorError as error:
        raise InputError(f"{name} is damaged or not a safetensors file; use another.") from error
    return {
        ".".join(_RENAMED.get(part, part) for part in key.split(".")): tensor
        for key, tensor in tensors.items()
    }
