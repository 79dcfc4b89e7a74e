"""Tongues for synthetic heads, blended from the built-in phonemes and fitted into the mouth."""

from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from core.animation.built_in import built_in_clip, symbols
from core.languages.en.accents import AMERICAN
from core.tract import reference
from core.tract.curves import Points, smoothstep

_CENTRE = np.array([42.0, 22.0])  # of the tongue; the origin of polar coordinates for the roof


@cache
def _phoneme_tongues() -> tuple[Points, Points]:
    poses = [built_in_clip(symbol).pose for symbol in symbols(AMERICAN)]
    poses += [built_in_clip("ɹ", variants=["retroflex"]).pose] + [built_in_clip("rest").pose] * 8
    return np.array([pose.tongue[::3] for pose in poses]), np.array([pose.jaw for pose in poses])


def random_tongue(random: Generator) -> tuple[Points, float]:
    """Returns a tongue's handles, and the jaw opening that goes with them."""
    tongues, jaws = _phoneme_tongues()
    pair, blend = random.integers(len(jaws), size=2), random.uniform(-0.1, 0.5)
    tongue = np.tensordot([1 - blend, blend], tongues[pair], 1)
    along = np.linspace(0, 1, len(tongue))[:, None]
    tongue += smoothstep(0.7, 1, along) * random.normal((0, -1), (4.5, 6))
    if random.random() < 0.15:  # a long, straight back
        tongue += smoothstep(0.55, 1, along) * random.uniform((3, 5), (12, 22))
    tongue += smoothstep(0.3, 0, along) * random.normal((1, 0), (2.5, 2))
    tongue += np.sin(np.pi * along) * random.normal((-1, 2), (3, 4))
    return jitter_points(tongue, 1.2 if random.random() < 0.08 else 0.2, random), float(
        jaws[pair] @ [1 - blend, blend]
    )


def rotate_with_jaw(points: Points, drop: float) -> Points:
    """Rotates points about the jaw's hinge so that the teeth drop by `drop` millimetres.

    The neck turns less than the chin.
    """
    offsets = (points - reference.JAW_HINGE) @ (1, 1j)
    offsets = offsets * np.exp(-1j * drop / 85 * smoothstep(85, 20, points[:, 0]))
    turned = np.stack([offsets.real, offsets.imag], axis=1) + reference.JAW_HINGE
    return points + (turned - points) * (0.55, 1)


def fit_under_roof(
    tongue: Points, upper: dict[str, Points], fill: float, random: Generator
) -> Points:
    """Keeps the tongue inside the mouth, and enlarges it toward the roof by the fraction `fill`.

    Anatomy books draw a resting tongue that fills the mouth.
    """
    wall = upper["wall"]
    behind = [(upper["soft"][-1] + wall[3]) / 2 + (-2, 6), wall[4] - (5, 0)]
    outline = np.vstack([(-6, 6), (2, 1), upper["hard"], upper["soft"][1:], behind])
    roof = (_CENTRE - outline) @ (1, 1j)
    offsets = (_CENTRE - tongue) @ (1, 1j)
    turn = np.exp(-0.5j * np.pi)
    room = np.interp(np.angle(offsets * turn), np.angle(roof * turn), np.abs(roof))
    swell = fill * smoothstep(1, 0.6, np.linspace(0, 1, len(tongue)))
    radii = np.abs(offsets) + swell * (room - random.uniform(-1, 5) - np.abs(offsets))
    offsets *= np.minimum(radii, room - random.choice([-0.7, 0, 1, 3])) / np.abs(offsets)
    tongue = _CENTRE - np.stack([offsets.real, offsets.imag], axis=1)
    if random.random() < 0.6:  # most artists round the corners off
        tongue[2:-1] = (tongue[1:-2] + 3 * tongue[2:-1] + tongue[3:]) / 5
    return tongue


def jitter_points(handles: ArrayLike, amount: float, random: Generator) -> Points:
    points = np.array(handles, float)
    return points + random.normal(0, amount, points.shape)
