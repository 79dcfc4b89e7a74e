"""Refine a coarse mouth with the generator's corrections, at the network's size or at full size."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.media.box import Box
from core.media.picture import size_of
from core.media.scene import Patch
from core.networks.lawdnet import MouthCorrections, MouthGenerator
from core.networks.warp import warp
from core.render.photo.source_face import SourceFace
from core.tract.curves import smoothstep
from core.vision.faces.frontal import (
    LOWER_FACE,
    MOUTH_REGION,
    FloatMap,
    pixel_coordinates,
    region_to_pixels,
    soft_mask,
)
from core.vision.faces.outline import MEASURED_FIELDS, LipShape
from core.vision.faces.similarity import Similarity

# These limits keep the inside from going black, or so bright that the opening is lost.
_DARK_OFFSET, _MIN_GAIN, _MAX_LOG_GAIN = 0.1, 0.1, 0.6


class GeneratorInputs(NamedTuple):
    """A batch for the generator."""

    layers: Tensor  # (n, 8, h, w), as `SourceFace.coarse_layers` gives them
    source: Tensor  # (n, 3, h, w)
    shapes: Tensor  # (n, 2, MEASURED): the target lip shape, and the source face's own
    light: Tensor  # (n, 3, 1, 1): the light's colour divided by the skin's

    @classmethod
    def of(
        cls, targets: Sequence[tuple[SourceFace, LipShape]], device: torch.device
    ) -> "GeneratorInputs":
        rows = [
            (
                face.coarse_layers(shape).transpose(2, 0, 1),
                face.source.transpose(2, 0, 1),
                (shape[:MEASURED_FIELDS], face.head_pose.shown[:MEASURED_FIELDS]),
                (face.light / face.skin)[:, None, None],
            )
            for face, shape in targets
        ]
        columns = (np.array(column, np.float32) for column in zip(*rows, strict=True))
        return cls(*(torch.from_numpy(column).to(device) for column in columns))


def predict_corrections(generator: MouthGenerator, inputs: GeneratorInputs) -> MouthCorrections:
    """Run the generator. Corrections fade out at the crop's edge, and for an unchanged mouth."""
    skin, inside, opening, depth = inputs.layers.split((3, 3, 1, 1), 1)
    coarse = torch.cat([skin.lerp(1.4 * inside, opening) - 1, opening, (depth / 4).tanh()], 1)
    flow, gain, brightness, blend = generator(coarse, inputs.source, inputs.shapes)
    wanted, shown = inputs.shapes.unbind(1)
    change = ((wanted - shown).abs().sum(1) + wanted[:, 0].abs()).div(3).clamp(max=1)
    mask = torch.from_numpy(soft_mask((skin.shape[3], skin.shape[2])))
    mask = mask.to(skin.device, non_blocking=True) * change[:, None, None, None]
    # The GRID corpus has poor colour, so gain keeps half its tint and the inside its drawn hue.
    grey = gain.mean(1, keepdim=True)
    return MouthCorrections(flow * mask, (gain + grey) / 2 * mask, brightness, blend * mask)


def apply_corrections(inputs: GeneratorInputs, corrections: MouthCorrections) -> Tensor:
    """Return the corrected crop, divided by the skin's colour. `render_mouth` is for full size."""
    skin, inside, opening = _warp_layers(inputs, corrections.flow).split(3, 1)
    inside = inside * _interior_log_gain(corrections, inside).exp() * inputs.light
    return (skin * corrections.gain.exp()).lerp(inside, opening)


def _warp_layers(inputs: GeneratorInputs, flow: Tensor) -> Tensor:
    height, width = flow.shape[2:]
    field = torch.stack([flow[:, 0], flow[:, 1] * (width / height)], 1) * (2 / MOUTH_REGION.width)
    return warp(inputs.layers[:, :7], field[:, None])


def _interior_log_gain(corrections: MouthCorrections, inside: Tensor) -> Tensor:
    """Return the log of the factor that gives the drawn inside the network's brightness."""
    target = (corrections.brightness + _DARK_OFFSET) / (inside.mean(1, keepdim=True) + _DARK_OFFSET)
    gain = corrections.gain.mean(1, keepdim=True).exp().lerp(target, corrections.blend)
    gain = (functional.softplus(gain - _MIN_GAIN, beta=20) + _MIN_GAIN).log()
    gain = torch.minimum(gain, _MAX_LOG_GAIN * (gain / _MAX_LOG_GAIN).tanh())
    # Shade in a mouth is warm: teeth that were only dimmed would be grey, and a lit throat garish.
    warmth = 0.2 * gain
    return torch.cat([gain + warmth, gain, gain - warmth], 1)


def moving_box(face: SourceFace) -> Box:
    """Return the box of the picture that speech can change."""
    whole = Box(0, 0, *size_of(face.picture))
    return face.head_pose.frontal.inverse.covering(LOWER_FACE).within(whole)


def render_mouth(generator: MouthGenerator | None, face: SourceFace, shape: LipShape) -> Patch:
    """Draw the lower face in this lip shape. With no generator the mouth is left coarse.

    The picture's own pixels are resampled once, so its detail survives even a small network.
    """
    box, frontal = moving_box(face), face.head_pose.frontal
    onto_box = Similarity(1, -complex(box.x, box.y)).after(frontal.inverse)
    x, y = pixel_coordinates(onto_box, box.size)
    mouth = onto_box.covering(MOUTH_REGION).within(Box(0, 0, *box.size))
    onto_mouth = Similarity(1, -complex(mouth.x, mouth.y)).after(onto_box)
    enlarging = onto_mouth.after(region_to_pixels(MOUTH_REGION, face.size).inverse).matrix
    flow, gain, interior_gain = (
        cv2.warpAffine(field, enlarging, mouth.size, borderMode=cv2.BORDER_REPLICATE)
        for field in _correction_fields(generator, face, shape)
    )
    x[mouth.area] += flow[..., 0]
    y[mouth.area] += flow[..., 1]

    coarse = face.coarse_mouth(shape, x, y, abs(onto_box.factor))
    columns, rows = frontal.inverse.apply_to_maps(coarse.x, coarse.y)
    picture = cv2.remap(face.picture, columns, rows, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
    shade, opening, drawn = (f[mouth.area] for f in (coarse.shade, coarse.opening, coarse.inside))
    kept, drawn = shade * (1 - opening), drawn * opening[..., None]
    if face.blur:
        kept, drawn = (cv2.GaussianBlur(field, (0, 0), face.blur) for field in (kept, drawn))
    colours = cv2.cvtColor(picture[mouth.area], cv2.COLOR_BGRA2BGR) * gain * kept[..., None]
    colours += drawn * interior_gain * (255 * face.light)
    picture[mouth.area][..., :3] = cv2.convertScaleAbs(colours)
    return Patch(box.x, box.y, picture)


def _correction_fields(
    generator: MouthGenerator | None, face: SourceFace, shape: LipShape
) -> tuple[FloatMap, ...]:
    """Return the flow, the gain for the skin and the gain for the inside of the mouth."""
    fields: FloatMap = np.zeros((*face.size[::-1], 8), np.float32)
    if generator:
        with torch.inference_mode():
            inputs = GeneratorInputs.of([(face, shape)], generator.join.weight.device)
            corrections = predict_corrections(generator, inputs)
            inside = _warp_layers(inputs, corrections.flow)[:, 3:6]
            maps = [corrections.flow, corrections.gain, _interior_log_gain(corrections, inside)]
            fields = torch.cat(maps, 1)[0].permute(1, 2, 0).cpu().numpy()
    flow, gain, interior_gain = np.split(fields, (2, 5), axis=2)
    # The network was never trained on a tucked lip, a visible tongue or lips pressed this thin.
    confidence = 1 - 0.8 * float(smoothstep(0, 0.6, max(*shape[MEASURED_FIELDS:], shape.pressed)))
    # It was trained on coarse video. In a finer picture it would give crooked teeth and smears.
    fine = float(smoothstep(0.9, 1.5, 1 / abs(face.head_pose.frontal.factor)))
    flow = cv2.GaussianBlur(flow, (0, 0), 1 + 3 * fine) * (confidence * (1 - 0.25 * fine))
    # Teeth in the GRID corpus are also dimmer than those of a well-lit face.
    limit = 0.4 - 0.26 * fine
    interior_gain = limit * np.tanh(interior_gain * (confidence / limit))
    return flow, np.exp(gain * (confidence * (1 - 0.5 * fine))), np.exp(interior_gain)
