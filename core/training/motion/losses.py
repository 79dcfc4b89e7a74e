"""The losses of the motion networks. All are self-supervised."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.discriminators import Discriminator
from core.networks.motion.learned_keypoints import KEYPOINT_COUNT
from core.networks.motion.model import (
    MotionTransfer,
    compose_frames,
    mean_and_contrast,
    standardise_pictures,
)
from core.networks.motion.priors import LAYERS, TIPS, squared_distances
from core.networks.warp import grid_coordinates, warp
from core.training.loop import mixed_precision
from core.training.motion.pairs import FramePairs, sample_field
from core.training.perceptual_loss import PerceptualLoss
from core.training.random_source import RandomSource

# The fractions of pairs that are driven in each way; the rest have control points only. Without
# pairs that withhold the control points, the learned keypoints would never have to follow anything.
KEYPOINTS_ONLY, KEYPOINTS_AND_CONTROL_POINTS = 0.08, 0.37
SEPARATION_SIGMA = 0.07  # the σ of the separation constraint
LOSS_WEIGHTS = {
    "pixels": 10.0,
    "edges": 4.0,
    "perceptual": 4.0,
    "adversarial": 0.15,
    "critic": 1.0,
    "equivariance": 3.0,
    "concentration": 5.0,
    "separation": 0.2,
    "forecast": 3.0,
    "bending": 8.0,
    "paint": 1.0,
}


class MotionGan(nn.Module):
    """The networks and their discriminator. Without `perceptual`, only cheap losses are used."""

    def __init__(self, model: MotionTransfer, perceptual: PerceptualLoss | None) -> None:
        super().__init__()
        self.model, self._perceptual = model, perceptual and perceptual.forward
        self.critic = Discriminator((24, 48, 96)) if perceptual else None

    def losses(self, pairs: FramePairs, rng: RandomSource) -> dict[str, Tensor]:
        (picture, real), (control_points, driving) = (
            pairs.pictures.unbind(1),
            pairs.control_points.unbind(1),
        )
        mean, contrast = mean_and_contrast(picture)
        normalised = standardise_pictures(real, mean, contrast)
        warped, affine = _random_affine(normalised, rng)
        choice = rng.uniform(shape=(1,))
        mode = torch.cat(
            [choice < KEYPOINTS_ONLY + KEYPOINTS_AND_CONTROL_POINTS, choice < KEYPOINTS_ONLY], 1
        ).float()
        use_keypoints, withheld = mode[..., None].split(1, 1)
        # Add noise, since the detector errs more on a new clip than on those that it was trained
        # on.
        noise = (
            0.02
            * rng.uniform(shape=(1, 1))
            * use_keypoints
            * sample_field(rng.smooth_noise(32, 6, 2), driving)
        )
        given = torch.lerp(driving + noise, control_points, withheld)
        with mixed_precision(picture.device):
            inputs = torch.cat([standardise_pictures(picture, mean, contrast), normalised, warped])
            keypoints, spread = self.model.finder(inputs)
            source_keypoints, driving_keypoints, warped_keypoints = keypoints.chunk(3)
            source = self.model.encode_source(picture, control_points, source_keypoints)
            repainting = self.model(source, given, driving_keypoints, mode)
            fake = compose_frames(picture, source, repainting)
            terms = self._perceptual_and_adversarial(
                real, fake, normalised, standardise_pictures(fake, mean, contrast)
            )
        forecast = self.model.forecast(source_keypoints.detach(), control_points, driving)
        fields, painted = repainting.fields, repainting.shares[:, len(LAYERS) :].mean() * 0.1
        light_change = (repainting.light / contrast).abs().mean((1, 2, 3)) * (
            1.5 - 1.4 * pairs.scan
        )
        terms |= _reconstruction_losses(
            (fake - real) / contrast, (picture - real) / contrast, driving
        ) | {
            "equivariance": (_transform_keypoints(warped_keypoints, affine) - driving_keypoints)
            .abs()
            .mean(),
            "concentration": spread.mean(),
            "separation": _separation_loss(driving_keypoints[..., :2]),
            "forecast": (forecast - driving_keypoints.detach()).abs().mean(),
            "bending": fields.diff(2, 3).abs().mean() + fields.diff(2, 4).abs().mean(),
            "paint": painted + light_change.mean(),
        }
        return {name: LOSS_WEIGHTS[name] * term for name, term in terms.items()}

    def _perceptual_and_adversarial(
        self, real: Tensor, fake: Tensor, *normalised: Tensor
    ) -> dict[str, Tensor]:
        if not (self._perceptual and self.critic):
            return {}
        adversarial, discriminator_loss = self.critic.losses(*normalised)
        return {
            "perceptual": self._perceptual(real, fake),
            "adversarial": adversarial,
            "critic": discriminator_loss,
        }


def _reconstruction_losses(error: Tensor, change: Tensor, driving: Tensor) -> dict[str, Tensor]:
    """Returns the pixel and edge losses.

    Pixels weigh more where the picture moved, and at the lips, teeth and tips, which tell one sound
    from another. The edge loss counters the blur that a mean error allows.
    """
    moved = functional.avg_pool2d(change.abs().mean(1, keepdim=True), 8)
    moved = functional.max_pool2d(moved, 3, 1, 1)
    weight = 0.5 + 0.5 * (moved / (moved.mean((2, 3), keepdim=True) + 0.01)).clamp(max=4)
    tips = torch.stack([driving[:, tip] for tip in TIPS], 1)
    weight = weight + 4 * (-squared_distances(tips, 32).amin(1, keepdim=True) / 0.015).exp()
    weight = functional.interpolate(weight, error.shape[2:])
    edges = error.diff(1, 2).abs().mean() + error.diff(1, 3).abs().mean()
    coarse = functional.avg_pool2d(error, 8).abs().mean()
    return {"pixels": (weight * error.abs()).mean() + 0.3 * coarse, "edges": edges}


def _random_affine(pictures: Tensor, rng: RandomSource) -> tuple[Tensor, Tensor]:
    """Warps each picture by a random affine map. Also returns that map, as a learned keypoint."""
    affine = rng.normal(shape=(1, 5)) * 0.06
    points = grid_coordinates(32, 32, pictures).flatten(1).T.expand(len(affine), -1, -1)
    field = (_transform_points(points, affine) - points).mT.unflatten(2, (32, 32))
    return warp(pictures.contiguous(), field[:, None], within=True), affine


def _transform_points(points: Tensor, affine: Tensor) -> Tensor:
    (x, y), cos, sin = points.unbind(2), affine[..., 4].cos(), affine[..., 4].sin()
    turned = torch.stack([cos * x - sin * y, sin * x + cos * y], 2)
    return affine[..., 2:4].exp() * turned + affine[..., :2]


def _transform_keypoints(keypoints: Tensor, affine: Tensor) -> Tensor:
    return torch.cat(
        [_transform_points(keypoints[..., :2], affine), keypoints[..., 2:] + affine[..., 2:]], 2
    )


def _separation_loss(points: Tensor) -> Tensor:
    squared = (points[:, None] - points[:, :, None]).square().sum(3)
    return (-squared / (2 * SEPARATION_SIGMA**2)).exp().sum((1, 2)).mean() / KEYPOINT_COUNT - 1
