"""LawDNet's losses."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.discriminators import Discriminator
from core.networks.lawdnet import MouthGenerator
from core.networks.syncnet import WINDOW, SyncNet
from core.render.photo.refinement import apply_corrections, predict_corrections
from core.training.lipsync.batches import FrameRuns
from core.training.perceptual_loss import PerceptualLoss

LOSS_WEIGHTS = {
    "pixel": 10, "perceptual": 10, "sobel": 4, "sync": 0.3, "spatial": 0.15, "temporal": 0.15,
    "paint": 0.3, "gain": 1,
}  # fmt: skip
_SOBEL = torch.outer(torch.tensor([1.0, 2, 1]), torch.tensor([-1.0, 0, 1])) / 4


def sobel(pictures: Tensor) -> Tensor:
    """Returns the gradients of brightness along x and y, as (n, 2, h - 2, w - 2)."""
    kernels = torch.stack([_SOBEL, _SOBEL.T])[:, None].to(pictures, non_blocking=True)
    return functional.conv2d(pictures.mean(1, keepdim=True), kernels)


class LipsyncGan(nn.Module):
    """The generator and the two discriminators that are trained with it."""

    def __init__(self, generator: MouthGenerator, width: int) -> None:
        super().__init__()
        self.generator = generator
        self.spatial = Discriminator((width, 2 * width, 2 * width))
        self.temporal = Discriminator((width // 2, width, 2 * width), temporal=True)


@dataclass(frozen=True)
class LossNetworks:
    """The frozen networks that the perceptual and sync losses use."""

    perceptual: PerceptualLoss
    syncnet: SyncNet


def gan_losses(
    gan: LipsyncGan,
    loss_networks: LossNetworks,
    runs: FrameRuns,
    discriminators: tuple[str, ...],
    random: np.random.Generator,
) -> dict[str, Tensor]:
    """Returns the generator's weighted losses, and the losses of the named `discriminators`."""
    sketches, real = runs.sketches, runs.real.flatten(0, 1)
    touches = predict_corrections(gan.generator, sketches)
    fake = apply_corrections(sketches, touches)
    terms = {
        "pixel": (fake - real).abs().mean(),
        "perceptual": loss_networks.perceptual(real / 2, fake / 2),
        "sobel": sobel(fake - real).float().abs().mean(),
        # Penalise painting over the drawn teeth, since the network's own paint is less sharp.
        "paint": (touches.blend * sketches.layers[:, 6:7]).mean(),
        # Penalise changes to the colour of the skin.
        "gain": touches.gain.abs().mean(),
    }
    discriminator_losses = {}
    if "spatial" in discriminators:
        terms["spatial"], discriminator_losses["spatial critic"] = gan.spatial.losses(
            2 * real - 2, 2 * fake - 2
        )
    if runs.real.shape[1] == WINDOW:
        real, fake = (frames.unflatten(0, (-1, WINDOW)) for frames in (real, fake))
        audio_embeddings = loss_networks.syncnet.embed_audio(runs.spectra)
        similarity = (
            loss_networks.syncnet.embed_video(fake)[:, 0]
            * audio_embeddings[:, audio_embeddings.shape[1] // 2]
        )
        terms["sync"] = 1 - similarity.sum(1).mean()
        if "temporal" in discriminators:
            swapped = torch.from_numpy(random.random((len(real), WINDOW, 1, 1, 1)) < 0.25)
            mixed = torch.where(swapped.to(real.device, non_blocking=True), real, fake)
            terms["temporal"], discriminator_losses["temporal critic"] = gan.temporal.losses(
                *(2 * frames.transpose(1, 2) - 2 for frames in (real, mixed))
            )
    return {name: LOSS_WEIGHTS[name] * term for name, term in terms.items()} | discriminator_losses
