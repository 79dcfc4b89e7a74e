"""The dense motion network and the generator, which together redraw a picture in a new pose.

A single field would smear wherever two parts meet, so each of four layers has its own,
and the occlusion map says which of them a pixel shows, or that it takes a fill colour.
"""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.hourglass import Hourglass, Residual, convolution
from core.networks.motion.learned_keypoints import (
    KEYPOINT_COUNT,
    KeypointPredictor,
    LearnedKeypointDetector,
    keypoint_fields,
)
from core.networks.motion.pointwise import Pointwise, normalised_pointwise
from core.networks.motion.priors import (
    FIELD_SIZE,
    GEOMETRY_CHANNELS,
    LAYERS,
    OUTLINE_CHANNELS,
    control_point_fields,
    geometry_maps,
    heatmaps,
    layer_priors,
    squared_distances,
)
from core.networks.warp import grid_coordinates, sample_positions

FILL_COUNT = 4  # colours taken from the picture, to fill what its movement uncovers
_FEATURES = 13  # warped channels of a source: colours, a logit for each layer, learnt features
_LAYER_LOGITS = slice(3, 3 + len(LAYERS))
_BORDER = 0.1  # the width of the square's border, in which all change fades out
_THRESHOLD = 0.01  # smaller shares and changes of light are dropped, so flat colour stays exact


class EncodedSource(NamedTuple):
    """Everything that is computed once for a source picture."""

    control_points: Tensor
    keypoints: Tensor
    features: Tensor  # (n, _FEATURES, 128, 128)
    coarse_features: Tensor  # the same at FIELD_SIZE
    # (n, FILL_COUNT, 128, 128): the pixels that each fill colour averages; each map sums to 1
    fill_weights: Tensor
    fills: Tensor  # (n, FILL_COUNT, 3): the standardised fill colours
    mean: Tensor  # (n, 3, 1, 1)
    contrast: Tensor  # (n, 1, 1, 1)


class MotionOutput(NamedTuple):
    """How to warp, mix and light a source picture of any size to make one frame."""

    fields: Tensor  # (n, layers, 2, FIELD_SIZE, FIELD_SIZE)
    shares: Tensor  # (n, layers + FILL_COUNT, 256, 256): the occlusion map; sums to 1
    light: Tensor  # (n, 1, 128, 128): brightness that is added last, to every colour alike


class AppearanceEncoder(nn.Module):
    """Predicts which layer each source pixel belongs to, and where the picture shows air.

    Its `sketch` layer encodes the geometry maps, and `looks` is the output layer.
    """

    def __init__(self) -> None:
        super().__init__()
        self.stem = convolution(3, 16, 5, 2)
        self.down = convolution(16, 40, 3, 2)
        self.sketch = Pointwise(GEOMETRY_CHANNELS + 2, 40, bias=False, channels_last=True)
        self.hourglass = Hourglass((40, 64, 80, 96), (1, 1, 1, 1), (40, 48, 64, 80))
        self.up = nn.Conv2d(40, 16, 1, bias=False)
        self.fine = convolution(16, 16)
        self.looks = nn.Conv2d(16, _FEATURES - 3 + FILL_COUNT, 1, bias=False)
        nn.init.normal_(self.looks.weight, std=0.05)

    def forward(self, pictures: Tensor, control_points: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast(control_points.device.type, enabled=False):
            geometry = geometry_maps(control_points)
            layer_logits = 0.5 * (_upsample(layer_priors(control_points, geometry)) + 0.02).log()
        fine = self.stem(pictures).relu()
        coarse = self.hourglass((self.down(fine) + self.sketch(_with_coordinates(geometry))).relu())
        fine = self.fine((fine + _upsample(self.up(coarse))).relu()).relu()
        appearance, fill_weights = (
            self.looks(fine).float().contiguous().split((_FEATURES - 3, FILL_COUNT), 1)
        )
        appearance = torch.cat([functional.avg_pool2d(pictures, 2), appearance], 1).contiguous()
        appearance[:, _LAYER_LOGITS] += layer_logits
        fill_weights = 3 * fill_weights + _upsample(_air_prior(geometry))
        return appearance, fill_weights.flatten(2).softmax(2).view_as(fill_weights)


class DenseMotion(nn.Module):
    """Mixes each layer's control-point field with the learned keypoints' affine maps, by cell.

    It embeds each keypoint's motion, and also predicts a residual field.
    """

    def __init__(self) -> None:
        super().__init__()
        self.inputs = normalised_pointwise(
            GEOMETRY_CHANNELS + 2 + len(LAYERS) * (2 + _FEATURES), 32
        )
        self.keypoint_embedding = nn.Parameter(0.05 * torch.randn(KEYPOINT_COUNT, 11, 32))
        self.overall = nn.Linear(3 * FILL_COUNT + 2, 32)
        self.hourglass = Hourglass((32, 64, 96, 128), (1, 1, 1, 1), (32, 48, 64, 96))
        self.masks = Pointwise(
            32, len(LAYERS) * (KEYPOINT_COUNT + 1), bias=True, channels_last=False
        )
        self.residual_field = Pointwise(32, len(LAYERS) * 2, bias=False, channels_last=False)
        nn.init.zeros_(self.residual_field.weight)

    def forward(
        self,
        source: EncodedSource,
        control_points: Tensor,
        geometry: Tensor,
        keypoints: Tensor,
        residual: Tensor,
        mode: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Return the fields, and the features that they were predicted from.

        `residual` is the part of the keypoints' motion that the control points did not predict.
        """
        with torch.autocast(control_points.device.type, enabled=False):
            control_fields = control_point_fields(source.control_points, control_points)
            warped = _warp_per_layer(source.coarse_features, control_fields)
            motions = functional.pad(
                torch.cat([10 * (source.keypoints - keypoints), 30 * residual], 2), (0, 1), value=1
            )
            embedded = (motions[..., None] * self.keypoint_embedding).sum(2)
            keypoint_inputs = (heatmaps(keypoints[..., :2], 0.04).flatten(2).mT @ embedded).mT
        inputs = self.inputs(_with_coordinates(geometry, 8 * control_fields.flatten(1, 2), warped))
        overall = self.overall(torch.cat([source.fills.flatten(1), mode], 1))[..., None, None]
        keypoint_inputs = keypoint_inputs.unflatten(2, inputs.shape[2:])
        features = self.hourglass((inputs + keypoint_inputs).add_(overall).relu_())
        masks, offsets = (
            head(features).float().unflatten(1, (len(LAYERS), -1))
            for head in (self.masks, self.residual_field)
        )
        masks[:, :, 1:] -= squared_distances(keypoints[..., :2]).div_(0.08).add_(3)[:, None]
        masks = masks.softmax(2)
        with torch.autocast(control_points.device.type, enabled=False):
            learned_fields = keypoint_fields(source.keypoints, keypoints, masks[:, :, 1:])
            mixed = masks[:, :, :1] * control_fields + learned_fields
        return mixed + 0.05 * offsets, features


class MotionGenerator(nn.Module):
    """Predicts the occlusion map and the change of light from the warped layers.

    `touches` is the output layer.
    """

    def __init__(self) -> None:
        super().__init__()
        self.motion = Pointwise(32 + OUTLINE_CHANNELS, 24, bias=False, channels_last=True)
        self.layers = normalised_pointwise(len(LAYERS) * _FEATURES, 24)
        self.body = Residual(24, 24)
        self.touches = Pointwise(24, len(LAYERS) + FILL_COUNT + 1, bias=True, channels_last=False)
        nn.init.normal_(self.touches.weight, std=0.02)
        # At the start of training each layer lies over the next, and fill is a last resort.
        self.touches.bias = nn.Parameter(torch.tensor([1, 0.7, 0.6, 0, *[-1.0] * FILL_COUNT, 0]))

    def forward(
        self, appearance: Tensor, fields: Tensor, features: Tensor, geometry: Tensor
    ) -> Tensor:
        with torch.autocast(appearance.device.type, enabled=False):
            warped = _warp_per_layer(appearance, fields)
        outlines = geometry[:, :OUTLINE_CHANNELS].contiguous(memory_format=torch.channels_last)
        motion = self.motion(torch.cat([features, outlines], 1))
        outputs = self.touches(self.body(_upsample(motion).add_(self.layers(warped)).relu_()))
        outputs = outputs.float()
        # Add to each layer's score that layer's own logit, as warped by its own field.
        outputs[:, : len(LAYERS)] += warped[:, _LAYER_LOGITS.start :: _FEATURES + 1]
        return outputs


class MotionTransfer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.finder, self.forecast = LearnedKeypointDetector(), KeypointPredictor()
        self.appearance = AppearanceEncoder()
        self.motion, self.generator = DenseMotion(), MotionGenerator()
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def encode_source(
        self, pictures: Tensor, control_points: Tensor, keypoints: Tensor | None = None
    ) -> EncodedSource:
        mean, contrast = mean_and_contrast(pictures)
        inputs = standardise_pictures(pictures, mean, contrast)
        keypoints = self.finder(inputs)[0] if keypoints is None else keypoints
        appearance, fill_weights = self.appearance(inputs, control_points)
        with torch.autocast(control_points.device.type, enabled=False):
            coarse = functional.avg_pool2d(appearance, 2)
            fills = fill_weights.flatten(2) @ appearance[:, :3].flatten(2).mT
        appearance = appearance.contiguous(memory_format=torch.channels_last)
        return EncodedSource(
            control_points, keypoints, appearance, coarse, fill_weights, fills, mean, contrast
        )

    def find_keypoints(self, frames: Tensor, source: EncodedSource) -> Tensor:
        """Find the learned keypoints in other frames of the source's own clip."""
        return self.finder(standardise_pictures(frames, source.mean, source.contrast))[0]

    def forward(
        self,
        source: EncodedSource,
        control_points: Tensor,
        keypoints: Tensor | None = None,
        mode: Tensor | None = None,
    ) -> MotionOutput:
        """Drive the source. Without `keypoints`, they are predicted from the control points.

        `mode` is (n, 2), for training: whether to use the keypoints, and whether the control points
        are withheld.
        """
        if mode is None:
            mode = control_points.new_tensor([keypoints is not None, False])
            mode = mode.expand(len(control_points), 2)
        predicted = self.forecast(source.keypoints, source.control_points, control_points)
        residual = mode[:, :1, None] * (0 if keypoints is None else keypoints - predicted)
        residual, geometry = residual.expand_as(predicted), geometry_maps(control_points)
        fields, features = self.motion(
            source, control_points, geometry, predicted + residual, residual, mode
        )
        fields = fields * _border_fade(FIELD_SIZE, fields.device)
        outputs = self.generator(source.features, fields, features, geometry)
        scores, light = outputs.split((len(LAYERS) + FILL_COUNT, 1), 1)
        shares, fade = _upsample(2 * scores).softmax(1), _border_fade(4 * FIELD_SIZE, scores.device)
        if self.training:
            shares = shares * fade
        else:
            shares = shares.sub_(_THRESHOLD).relu_()
            shares *= fade / shares.sum(1, keepdim=True)
        shares[:, LAYERS.index("head")] += 1 - fade
        light = functional.softshrink(0.3 * light, _THRESHOLD)
        light = light * _border_fade(2 * FIELD_SIZE, light.device)
        return MotionOutput(fields, shares, light * source.contrast)


def compose_frames(pictures: Tensor, source: EncodedSource, output: MotionOutput) -> Tensor:
    """Make frames of 256 pixels. `core.render.learned.compositor` does the same at any size."""
    layer_shares, fill_shares = output.shares.split((len(LAYERS), FILL_COUNT), 1)
    with torch.autocast(pictures.device.type, enabled=False):
        layers = _warp_per_layer(pictures, output.fields).unflatten(1, (len(LAYERS), -1))
        fill = (fill_colours(pictures, source).mT @ fill_shares.flatten(2)).view_as(pictures)
    return (layer_shares[:, :, None] * layers).sum(1) + fill + _upsample(output.light)


def fill_colours(pictures: Tensor, source: EncodedSource) -> Tensor:
    """Return the fill colours of each picture: (n, FILL_COUNT, channels)."""
    return source.fill_weights.flatten(2) @ functional.avg_pool2d(pictures, 2).flatten(2).mT


def mean_and_contrast(pictures: Tensor) -> tuple[Tensor, Tensor]:
    mean = pictures.mean((2, 3), keepdim=True)
    return mean, (pictures - mean).square().mean((1, 2, 3), keepdim=True).sqrt() + 0.02


def standardise_pictures(pictures: Tensor, mean: Tensor, contrast: Tensor) -> Tensor:
    return ((pictures - mean) / contrast).contiguous(memory_format=torch.channels_last)


def _air_prior(geometry: Tensor) -> Tensor:
    """Return a prior for each fill colour's place: mouth, throat, under the chin, and anywhere."""
    over_tongue, over_palate, behind_wall = geometry[:, :OUTLINE_CHANNELS:2].unbind(1)
    x, y = grid_coordinates(FIELD_SIZE, FIELD_SIZE, geometry)
    priors = over_tongue - over_palate, over_tongue - behind_wall, y - x, 0 * x
    return 5 * torch.stack(torch.broadcast_tensors(*priors), 1)


def _warp_per_layer(maps: Tensor, fields: Tensor) -> Tensor:
    """Warp (n, channels, h, w) by each layer's field, into (n, layers * channels, h, w)."""
    positions = sample_positions(fields.flatten(0, 1), *maps.shape[2:], within=True)
    copies = maps[:, None].expand(-1, fields.shape[1], -1, -1, -1).flatten(0, 1)
    warped = functional.grid_sample(copies, positions, align_corners=False)
    return warped.reshape(len(maps), -1, *maps.shape[2:])


def _upsample(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2, mode="bilinear")


def _with_coordinates(*maps: Tensor) -> Tensor:
    coordinates = grid_coordinates(FIELD_SIZE, FIELD_SIZE, maps[0])
    return torch.cat([*maps, coordinates.expand(len(maps[0]), -1, -1, -1)], 1)


@cache
def _border_fade(cells: int, device: torch.device) -> Tensor:
    with torch.inference_mode(False):  # training may reuse the cached tensor after inference
        from_centre = grid_coordinates(1, cells, torch.empty(0, device=device))[0, 0].abs()
        inside = ((1 - 2 / FIELD_SIZE - from_centre) / _BORDER).clamp(0, 1)
        inside = inside.square() * (3 - 2 * inside)
        return inside[:, None] * inside
