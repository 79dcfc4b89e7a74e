"""Load the lip-sync networks from their weights."""

from pathlib import Path

from core.networks.lawdnet import LAWDNET_CONFIGS, LawDNet
from core.networks.syncnet import SyncNet
from core.networks.weights import load_weights, read_tensors, set_weights
from core.runtime.device import choose_device
from core.runtime.folders import RESOURCES

LAWDNET = RESOURCES / "weights" / "lawdnet.safetensors"
SYNCNET = RESOURCES / "weights" / "syncnet.safetensors"


def load_lawdnet(weights: Path | None = None, device: str = "auto") -> LawDNet:
    """Load LawDNet with whichever size and parts the file holds, by default the shipped one."""
    weights = weights or LAWDNET
    tensors = read_tensors(weights)
    channels = len(tensors.get("generator.deformation.base_positions", ()))
    config = next(
        (d for d in LAWDNET_CONFIGS.values() if d.channels == channels), LAWDNET_CONFIGS["small"]
    )
    model = LawDNet(config, audio_to_lip="audio_to_lip.filters" in tensors)
    set_weights(model, tensors, str(weights))
    return model.to(choose_device(device)).eval()


def load_syncnet(device: str = "auto") -> SyncNet:
    model = SyncNet().requires_grad_(False)
    load_weights(model, SYNCNET)
    return model.to(choose_device(device)).eval()
