"""Shape the tongue for the chart's sounds: blend postures, and set the gap at each constriction."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from core.runtime.folders import RESOURCES
from core.tract.constriction import reference_boundary
from core.tract.curves import Points, gaps, resample, smoothstep, spline, unit
from core.tract.reference import TONGUE_POINTS

ALONG = np.linspace(0, 1, TONGUE_POINTS)  # each point of the tongue, from 0 (tip) to 1 (root)
_SPREAD = np.exp(-(((ALONG[:, None] - ALONG) / 0.13) ** 2))  # how far a move is shared
_WIDENING = 28.0  # millimetres that the gap must grow, per tongue's length from a constriction
_ROUNDS = 24


@dataclass(frozen=True)
class Gesture:
    """The stretch of the tongue from `start` to `end` comes within `gap` of the roof or throat."""

    start: float
    end: float
    gap: float


@cache
def feature_table() -> dict[str, Any]:
    """The postures of the chart's features, with every named shape of the tongue."""
    chart, shared = (
        tomllib.loads((RESOURCES / "clips" / f"{name}.toml").read_text(encoding="utf-8"))
        for name in ("chart", "tongues")
    )
    return chart | {"tongues": shared | chart["tongues"]}


def named_tongue(name: str) -> Points:
    return spline(feature_table()["tongues"][name], TONGUE_POINTS)


def joined(front: Points, back: Points, start: float, end: float) -> Points:
    """One tongue's front with another's back, blended between `start` and `end`."""
    return resample(front + smoothstep(start, end, ALONG)[:, None] * (back - front), TONGUE_POINTS)


def bridged(front: Points, back: Points, start: float, end: float) -> Points:
    """One tongue up to `start` and another from `end`, with one smooth arc between them."""
    head, tail = front[start >= ALONG], back[end <= ALONG]
    first, last, t = head[-1], tail[0], ALONG[1:-1, None]
    reach = np.linalg.norm(last - first) / 3
    leave = first + reach * unit(front[len(head)] - first)
    arrive = last - reach * unit(tail[1] - last)
    arc = (1 - t) ** 3 * first + 3 * t * (1 - t) * ((1 - t) * leave + t * arrive) + t**3 * last
    return resample(np.vstack([head, arc, tail]), TONGUE_POINTS)


def moved(tongue: Points, at: float, reach: float, by: tuple[float, float]) -> Points:
    """The tongue with the part round `at` moved smoothly."""
    return tongue + np.outer(np.exp(-(((ALONG - at) / reach) ** 2)), by)


def constricted(tongue: Points, velum: float, gestures: Sequence[Gesture], clear: float) -> Points:
    """The tongue, bent to make each gesture and to leave a gap of `clear` away from them."""
    boundary = reference_boundary(velum)
    away = [np.maximum(np.maximum(g.start - ALONG, ALONG - g.end), 0) for g in gestures]
    limits = [g.gap + _WIDENING * each for g, each in zip(gestures, away, strict=True)]
    least = np.min([np.full(TONGUE_POINTS, clear), *limits], axis=0)
    for _ in range(_ROUNDS):
        gap, outward = gaps(tongue, boundary)
        error = np.maximum(least - gap, 0)
        for gesture, distance in zip(gestures, away, strict=True):
            narrowest = np.where(distance > 0, np.inf, gap).argmin()
            error[narrowest] = gesture.gap - gap[narrowest]
        if np.abs(error).max() < 0.03:
            break
        weights = _SPREAD * np.abs(error)
        total = np.maximum(weights.sum(axis=1), np.abs(error).max())
        tongue = tongue + weights @ (outward * error[:, None]) / total[:, None]
    return tongue
