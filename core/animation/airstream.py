"""Voicing, airflow, friction, pressure and aspiration through an utterance."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.animation.clip import STOPS
from core.animation.holds import Hold
from core.animation.motion import CHANNEL, IS_SHAPE, Curve, Vector, curve_through

RAMP = 0.008  # seconds in which a sound starts and stops
PUFF_FADES = 0.07
BREATH = 0.8  # the glottis when the folds are still

Knots = Iterator[tuple[float, Vector]]


def airstream(holds: Sequence[Hold], fps: float, speed: float) -> tuple[Curve, ...]:
    steady = [knot for hold in holds for knot in _steady(hold, RAMP / speed)]
    puffs = [knot for hold in holds if hold.has("aspirated") for knot in _puff(hold, fps, speed)]
    return tuple(curve_through(*zip(*knots, strict=True)) for knots in (steady, puffs) if knots)


def _steady(hold: Hold, ramp: float) -> Knots:
    clip = hold.clip
    first = min(hold.since + ramp, hold.start)
    last = max(hold.until - ramp, hold.end)
    # Before a pause the voice holds through the middle of the sound, where its key pose is shown.
    fading = hold.start + 0.6 * (hold.end - hold.start)
    voicing = float(clip.voiced)
    final = 0.0 if hold.has("devoiced") else voicing
    if clip.manner == "rest":
        yield from ((time, _air(0.0)) for time in (first, last))
    elif clip.manner in STOPS and hold.closes:
        shut = {"glottis": 0.0} if clip.place == "glottal" else {}
        yield first, _air(voicing, pressure=0.55, **shut)
        yield fading, _air(voicing, pressure=0.95, **shut)
        # An affricate's voice fades in its second half.
        yield hold.end, _air(final if clip.manner == "plosive" else voicing, pressure=1.0, **shut)
        if hold.bursts and last > hold.end + ramp:
            yield from ((time, _air(final, airflow=1.0)) for time in (hold.end + ramp, last))
    else:
        flow = 1.0 if clip.hisses else 0.0 if clip.manner == "flap" else 0.7
        for time, voice in ((first, voicing), (fading, voicing), (last, final)):
            yield time, _air(voice, airflow=flow, friction=float(clip.hisses))


def _puff(hold: Hold, fps: float, speed: float) -> Knots:
    """From the release until the voice sets in, and on one frame at least."""
    frame = (math.floor(hold.end * fps) + 1) / fps
    peak, end = min(hold.end + RAMP / speed, frame), max(hold.until, frame)
    for time, puff in ((hold.end, 0.0), (peak, 1.0), (end, 0.8), (end + PUFF_FADES / speed, 0.0)):
        yield time, _channels(puff=puff)


def _air(voicing: float, **channels: float) -> Vector:
    return _channels(**{"voicing": voicing, "glottis": BREATH - 0.65 * voicing} | channels)


def _channels(**channels: float) -> Vector:
    vector = np.zeros(len(IS_SHAPE))
    for name, value in channels.items():
        vector[CHANNEL[name]] = value
    return vector
