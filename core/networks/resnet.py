"""Initialise a network from the first stages of a pretrained ResNet-18."""

from pathlib import Path

from torch import nn

from core.networks.weights import read_tensors
from core.runtime.errors import InputError

_STEM_NAMES = {"conv1": "stem.0", "bn1": "stem.1"}
_STAGE_NAMES = {
    "layer1": "hourglass.down.0",
    "layer2": "hourglass.down.1",
    "layer3": "hourglass.down.2",
    "conv1": "first.0",
    "bn1": "first.1",
    "conv2": "second.0",
    "bn2": "second.1",
    "downsample": "shortcut",
}


def start_from_resnet(model: nn.Module, path: Path) -> None:
    """Fill the model's `stem`, and as many of its `hourglass`'s first three levels as it has."""
    renamed = {}
    for name, tensor in read_tensors(path).items():
        names = _STAGE_NAMES if name.startswith("layer") else _STEM_NAMES
        if name.startswith(tuple(names)):
            renamed[".".join(names.get(word, word) for word in name.split("."))] = tensor
    own = model.state_dict()
    wanted = [name for name in own if name.startswith(("stem", *_STAGE_NAMES.values()))]
    if any(name not in renamed or renamed[name].shape != own[name].shape for name in wanted):
        raise InputError(
            f"{path} does not hold a ResNet-18; use model.safetensors of timm/resnet18.a1_in1k."
        )
    model.load_state_dict({name: renamed[name] for name in wanted}, strict=False)
