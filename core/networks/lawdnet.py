"""LawDNet: predicts lip shapes from sound, and refines a mouth that is warped into each shape.

Pictures are (n, 3, height, width) BGR, divided by the colour of the face's skin.
"""

import math
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.networks.audio_to_lip import AudioToLip
from core.networks.hourglass import Hourglass, convolution
from core.networks.mel_encoder import MelEncoder
from core.networks.warp import LocalAffines, grid_coordinates, local_affine_field, warp

# the spread of each measured field of a lip shape in speech, in mm
SHAPE_SPREAD = (3.6, 2.6, 3.0, 1.0, 1.2)
_COARSE_CHANNELS = 5  # the coarse mouth's colours, its opening, and the depth into it
_MAX_FLOW, _MAX_GAIN = 5, 1


class Warping(Enum):
    LOCAL_AFFINE = 0
    GLOBAL_AFFINE = 1
    DENSE_FLOW = 2


@dataclass(frozen=True)
class LawDNetConfig:
    """The sizes of the network. The defaults are small enough to train on one core."""

    width: int = 64  # of the mouth's crop, in pixels
    height: int = 48
    features: int = 32
    channels: int = 16  # feature channels that are warped
    grid: int = 12  # cells along each side of the coarse grid of equation 7
    keypoints: int = 8
    warping: Warping = Warping.LOCAL_AFFINE

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


LAWDNET_CONFIGS = {
    "small": LawDNetConfig(),
    "paper": LawDNetConfig(416, 320, 128, 256, grid=60, keypoints=8),
}


class MouthCorrections(NamedTuple):
    """The generator's corrections to a coarse mouth."""

    flow: Tensor  # (n, 2, h, w): displacement, in millimetres
    gain: Tensor  # (n, 3, h, w): the logarithm of a factor on each colour
    brightness: Tensor  # (n, 1, h, w): a new brightness for the inside of the mouth
    blend: Tensor  # (n, 1, h, w): how far that brightness replaces the drawn one


class Deformation(nn.Module):
    """Warps the source face's features toward the target lip shape."""

    def __init__(self, config: LawDNetConfig) -> None:
        super().__init__()
        self.config, width = config, 4 * config.features
        # `look` encodes the source's features, and `wish` the target and source lip shapes.
        self.look = nn.Sequential(
            nn.AdaptiveAvgPool2d((3, 4)), nn.Flatten(), nn.Linear(12 * config.channels, width)
        )
        self.wish = nn.Linear(2 * len(SHAPE_SPREAD), width)
        values_per_channel = {
            Warping.LOCAL_AFFINE: 8 * config.keypoints,
            Warping.GLOBAL_AFFINE: 5,
            Warping.DENSE_FLOW: 2 * config.grid**2,
        }[config.warping]
        self.motion = nn.Linear(width, config.channels * values_per_channel)
        nn.init.normal_(self.motion.weight, std=0.01)
        # Each keypoint's base position, to which a predicted offset is added.
        self.base_positions = nn.Parameter(
            torch.rand(config.channels, config.keypoints, 2) * 1.2 - 0.6
        )

    def forward(self, features: Tensor, shapes: Tensor) -> Tensor:
        motion = self.motion((self.look(features) + self.wish(shapes)).relu())
        with torch.autocast(features.device.type, enabled=False):
            field = self._field(motion.float().unflatten(1, (self.config.channels, -1)))
            return warp(features.float(), field)

    def _field(self, motion: Tensor) -> Tensor:
        grid = self.config.grid
        if self.config.warping == Warping.DENSE_FLOW:
            return 0.3 * motion.unflatten(2, (2, grid, grid))
        if self.config.warping == Warping.GLOBAL_AFFINE:
            # A global affine map is one keypoint with no falloff.
            motion = 0.3 * motion[:, :, None]
            keypoints, falloff = torch.zeros_like(motion[..., :2]), torch.zeros_like(motion[..., 0])
        else:
            motion = motion.unflatten(2, (-1, 8))
            keypoints = self.base_positions + 0.5 * motion[..., 5:7].tanh()
            falloff = (math.log(4) + 2 * motion[..., 7].tanh()).exp()
        scale, angle, shift = 1 + motion[..., :2], motion[..., 2], motion[..., 3:5]
        return local_affine_field(LocalAffines(keypoints, falloff, scale, angle, shift), grid, grid)


class MouthGenerator(nn.Module):
    """Predicts corrections to a coarse mouth.

    Its `draft` layer encodes the coarse mouth, `wish` encodes the lip shapes, and `touches` is the
    output layer.
    """

    spread: Tensor

    def __init__(self, config: LawDNetConfig) -> None:
        super().__init__()
        self.register_buffer("spread", torch.tensor(SHAPE_SPREAD), persistent=False)
        self.config, width = config, config.features
        self.source = nn.Sequential(
            convolution(3, config.channels, 5, 2),
            nn.ReLU(),
            convolution(config.channels, config.channels),
        )
        self.deformation = Deformation(config)
        self.draft = convolution(_COARSE_CHANNELS + 2, width, 3, 2)
        self.join = nn.Conv2d(config.channels, width, 1, bias=False)
        self.wish = nn.Linear(2 * len(SHAPE_SPREAD), width)
        widths = (width, 3 * width // 2, 2 * width)
        self.hourglass = Hourglass(widths, (1, 1, 1), widths)
        self.touches = nn.Conv2d(width, 2 + 4 * 7, 1)
        nn.init.normal_(self.touches.weight, std=0.003)
        self.touches.bias = nn.Parameter(torch.zeros(self.touches.out_channels))

    def forward(self, coarse: Tensor, source: Tensor, shapes: Tensor) -> MouthCorrections:
        """`shapes` is (n, 2, 5): the target lip shape, and the source face's own."""
        shapes = (shapes / self.spread).flatten(1)
        size = coarse.shape[2:]
        coordinates = grid_coordinates(size[0], size[1], coarse).expand(len(coarse), -1, -1, -1)
        coarse, source = (
            pictures.contiguous(memory_format=torch.channels_last)
            for pictures in (torch.cat([coarse, coordinates], 1), source - 1)
        )
        warped = self.deformation(self.source(source), shapes)
        features = self.draft(coarse) + self.join(warped) + self.wish(shapes)[..., None, None]
        outputs = self.touches(self.hourglass(features.relu())).float().contiguous()
        # Flow is kept smooth, since it will move a picture with far finer detail.
        flow = functional.interpolate(
            functional.avg_pool2d(outputs[:, :2], 2), size, mode="bilinear"
        )
        gain, brightness, blend = functional.pixel_shuffle(outputs[:, 2:], 2).split((3, 3, 1), 1)
        flow, gain = _MAX_FLOW * (0.6 * flow).tanh(), _MAX_GAIN * (0.7 * gain).tanh()
        return MouthCorrections(
            flow, gain, brightness.mean(1, keepdim=True) + 0.4, (blend - 1).sigmoid()
        )


class LawDNet(nn.Module):
    """The generator, with two models that predict lip shapes from sound.

    `audio_to_lip` needs Whisper's features. `mel_encoder` is
    less accurate but needs only the spectrum.
    """

    def __init__(self, config: LawDNetConfig, audio_to_lip: bool = True) -> None:
        super().__init__()
        self.config = config
        self.mel_encoder = MelEncoder(96, (1, 2, 1, 4, 1), len(SHAPE_SPREAD))
        self.audio_to_lip = AudioToLip(len(SHAPE_SPREAD)) if audio_to_lip else None
        self.generator = MouthGenerator(config)
