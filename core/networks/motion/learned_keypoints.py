"""The learned (self-supervised) keypoints, each with its own local affine frame.

They are (n, KEYPOINT_COUNT, 5): x, y, the logarithm of the frame's scale along each axis, and its
angle.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.hourglass import Hourglass, convolution
from core.networks.motion.priors import squared_distances
from core.networks.warp import LocalAffines, grid_coordinates, local_affine_field
from core.tract.control_points import CONTROL_POINT_COUNT

KEYPOINT_COUNT = 24
_SEARCH_RADIUS = 0.16  # how far from its base position a keypoint is looked for


class LearnedKeypointDetector(nn.Module):
    """Equations 1 to 3: K+1 maps with a softmax across them, and each one's weighted mean."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            convolution(3, 16, 5, 2), nn.ReLU(), convolution(16, 40, 3, 2), nn.ReLU()
        )
        self.hourglass = Hourglass((40, 64, 96), (1, 1, 1), (40, 48, 64))
        self.scores = nn.Conv2d(40, KEYPOINT_COUNT + 1, 1)
        self.frames = nn.Conv2d(40, 3 * KEYPOINT_COUNT, 1)
        nn.init.normal_(self.frames.weight, std=0.005)
        # The base positions start on a Fermat spiral that covers the mouth and throat evenly.
        order = torch.arange(KEYPOINT_COUNT) + 0.5
        base_positions = torch.view_as_real(
            torch.polar((order / KEYPOINT_COUNT).sqrt(), 2.4 * order)
        )
        self.base_positions = nn.Parameter(
            base_positions * torch.tensor([0.78, 0.66]) + torch.tensor([-0.04, -0.05])
        )

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """Return the keypoints of standardised pictures, and the variance of each one's heatmap."""
        features = self.hourglass(self.stem(functional.avg_pool2d(pictures, 2)))
        frames = self.frames(features).float().flatten(2).unflatten(1, (KEYPOINT_COUNT, 3))
        with torch.autocast(pictures.device.type, enabled=False):
            cells = features.shape[2]
            distances = squared_distances(self.base_positions[None], cells) / (
                2 * _SEARCH_RADIUS**2
            )
            scores = self.scores(features.float()) - functional.pad(
                distances + 3, (0, 0, 0, 0, 0, 1)
            )
            weights = scores.log_softmax(1)[:, :-1].flatten(2).softmax(2)
            positions = weights @ grid_coordinates(cells, cells, weights).flatten(1).T
            spread = (weights * squared_distances(positions, cells).flatten(2)).sum(2)
            return torch.cat([positions, (frames * weights[:, :, None]).sum(3)], 2), spread


class KeypointPredictor(nn.Module):
    """Predicts the learned keypoints from the control points, for poses that come with no video."""

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Linear(2 * (CONTROL_POINT_COUNT + KEYPOINT_COUNT), 192)
        self.move = nn.Linear(2 * CONTROL_POINT_COUNT, 192, bias=False)
        self.layers = nn.Sequential(
            nn.GELU(),
            nn.Linear(192, 192),
            nn.GELU(),
            nn.Linear(192, 5 * KEYPOINT_COUNT, bias=False),
        )

    def forward(self, keypoints: Tensor, source: Tensor, driven: Tensor) -> Tensor:
        with torch.autocast(keypoints.device.type, enabled=False):
            head = self.head(torch.cat([source, keypoints[..., :2].detach()], 1).flatten(1))
            moved, unmoved = self.layers(
                torch.stack([head + self.move(10 * (driven - source).flatten(1)), head])
            )
            return keypoints + 0.1 * (moved - unmoved).view_as(keypoints)


def keypoint_fields(source: Tensor, driven: Tensor, masks: Tensor) -> Tensor:
    """Blend the keypoints' affine maps from the driven frame to the source, cell by cell.

    Masks of (n, layers, KEYPOINT_COUNT, h, w) give fields of (n, layers, 2, h, w).
    """
    change, driven = (source - driven)[:, :, None], driven[:, :, None]
    no_falloff = torch.zeros_like(driven[..., 0])
    affines = LocalAffines(
        driven[..., :2], no_falloff, change[..., 2:4].exp(), change[..., 4], change[..., :2]
    )
    # Four cells fix an affine map, and it is quicker to mix its terms than its whole field.
    a, b, c, d = local_affine_field(affines, 2, 2).flatten(3).unbind(3)
    terms = torch.cat([b - a, c - a, (a + d) / 2], 2).mT[:, None] @ masks.flatten(3)
    along_x, along_y, middle = terms.unflatten(3, masks.shape[3:]).chunk(3, 2)
    x, y = grid_coordinates(masks.shape[3], masks.shape[4], masks)
    return middle + along_x * x + along_y * y
