"""A pose as handles on the drawn head."""

from dataclasses import replace

import numpy as np

from core.render.rig import Rig
from core.tract.curves import Points, resample
from core.tract.head import Shape
from core.tract.pose import Pose
from core.tract.reference import TONGUE_POINTS
from studio.canvas.overlay import LINE, OWN, Handle, Trace

# Each slider: its name and its range.
CHANNELS = {
    "jaw": ("Jaw", 0.0, 24.0),
    "lip_gap": ("Lip opening", -1.0, 24.0),
    "lip_protrusion": ("Rounding", 0.0, 1.0),
    "lip_spread": ("Spreading", 0.0, 1.0),
    "lip_tuck": ("Lip to teeth", 0.0, 1.0),
    "velum": ("Soft palate", 0.0, 1.0),
    "larynx": ("Larynx", -8.0, 6.0),
}
# Each handle: its label, its channel, and the change for a millimetre backward and downward.
_LEVERS = {
    "upper_lip": ("Rounding", "lip_protrusion", (-1 / 6, 0)),
    "lower_lip": ("Lip opening", "lip_gap", (0, 1)),
    "chin": ("Jaw", "jaw", (0, 1)),
    "uvula": ("Soft palate", "velum", (-1 / 14, 1 / 14)),
    "vocal_folds": ("Larynx", "larynx", (0, -1)),
}
_ON_TONGUE = {f"tongue {index}": index for index in (0, 4, 9, 14, 19, 24, 29, 34)}
_SOFTNESS = 4.5  # tongue points over which a pull fades


def pose_handles(shape: Shape) -> tuple[Handle, ...]:
    tongue = (Handle(name, shape.tongue[index], LINE) for name, index in _ON_TONGUE.items())
    levers = (
        Handle(name, shape.points[name], OWN, "square", text)
        for name, (text, *_) in _LEVERS.items()
    )
    return (*tongue, *levers)


def onion_skin(shape: Shape, colour: str) -> tuple[Trace, ...]:
    tick = np.array([(-3, 0), (3, 0)]) * shape.scale
    ticks = (shape.points[name] + tick for name in ("upper_lip", "lower_lip", "chin"))
    curves = (np.vstack([shape.underside, shape.tongue]), shape.velum, *ticks)
    return tuple(Trace(curve, colour, dashed=True) for curve in curves)


def dragged_pose(pose: Pose, rig: Rig, handle: str, to: Points) -> Pose:
    shape = rig.shape(pose)
    if handle in _ON_TONGUE:
        index = _ON_TONGUE[handle]
        start, end = rig.to_reference(np.array([shape.tongue[index], to]))
        pull = np.exp(-(((np.arange(TONGUE_POINTS) - index) / _SOFTNESS) ** 2) / 2)
        return replace(
            pose, tongue=resample(pose.tongue + pull[:, None] * (end - start), TONGUE_POINTS)
        )
    _, channel, gains = _LEVERS[handle]
    moved = (to - shape.points[handle]) / shape.scale * (1 if shape.facing == "left" else -1, 1)
    return with_channel(pose, channel, getattr(pose, channel) + float(moved @ gains))


def with_channel(pose: Pose, channel: str, value: float) -> Pose:
    _, low, high = CHANNELS[channel]
    return replace(pose, **{channel: min(max(value, low), high)})  # type: ignore[arg-type]
