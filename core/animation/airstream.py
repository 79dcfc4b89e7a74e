"""Voicing, airflow, friction, pressure and aspiration through an utterance."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.animation.clip import STOPS
from core.animation.holds import Hold
from core.animation.motion import CHANNEL, IS_SHAPE, Curve, PoseVector, curve_through
from core.animation.phonation import VOICELESS_GLOTTIS, with_airstream

RAMP = 0.008  # seconds in which a sound starts and stops
PUFF_FADE = 0.07  # seconds

_Knots = Iterator[tuple[float, PoseVector]]


def airstream(holds: Sequence[Hold], fps: float, speed: float) -> tuple[Curve, ...]:
    """The curves of the air channels: one for the steady flow and one for any puffs."""
    among = list(zip([holds[0], *holds], holds, [*holds[1:], holds[-1]], strict=False))
    steady = [
        (time, with_airstream(air, hold.clip))
        for before, hold, after in among
        for time, air in _steady_knots(before, hold, after, RAMP / speed)
    ]
    aspirated = [hold for _, hold, after in among if _ends_in_puff(hold, after)]
    puffs = [knot for hold in aspirated for knot in _puff_knots(hold, fps, speed)]
    return tuple(curve_through(*zip(*knots, strict=True)) for knots in (steady, puffs) if knots)


def _steady_knots(before: Hold, hold: Hold, after: Hold, ramp: float) -> _Knots:
    clip = hold.clip
    first = min(hold.since + ramp, hold.start)
    last = max(hold.until - ramp, hold.end)
    # Before a pause the voice holds through the middle of the sound, where its key pose is shown.
    fading = hold.start + 0.6 * (hold.end - hold.start)
    voicing = float(clip.voiced)
    final = 0.0 if hold.has("devoiced") else voicing
    if clip.manner in ("approximant", "lateral"):  # as in "play", where no voice is left to fade
        voicing = final
    # After a pause the voice starts late, except in a sound that is shown on its own.
    opens_phrase = before.phone is None and after.phone is not None and after.phone != hold.phone
    initial = 0.0 if opens_phrase and (clip.has_friction or clip.manner in STOPS) else voicing
    voiced_by = hold.start + 0.35 * (hold.end - hold.start)
    if clip.manner == "rest":
        yield from ((time, _air(0.0)) for time in (first, last))
    elif hold.vents:
        yield from _vented_knots(hold, first)
        if hold.bursts and last > hold.end + ramp:
            yield from ((time, _air(final, airflow=1.0)) for time in (hold.end + ramp, last))
    elif clip.manner in STOPS and hold.closes:
        glottal_closure = {"glottis": 0.0} if clip.place == "glottal" else {}
        yield first, _air(initial, pressure=0.55, **glottal_closure)
        yield voiced_by, _air(voicing, pressure=0.8, **glottal_closure)
        yield fading, _air(voicing, pressure=0.95, **glottal_closure)
        # An affricate's voice fades in its second half.
        yield (
            hold.end,
            _air(final if clip.manner == "plosive" else voicing, pressure=1.0, **glottal_closure),
        )
        if hold.bursts and last > hold.end + ramp:
            yield from ((time, _air(final, airflow=1.0)) for time in (hold.end + ramp, last))
    elif clip.manner == "nasal":
        # Beside a stop the mouth stays shut, so air flows only while the soft palate is down.
        if before.closes and before.clip.manner in STOPS and first < hold.start:
            yield (first + hold.start) / 2, _air(voicing)
            first = hold.start
        last = hold.end if after.clip.manner in STOPS else last
        for time, voice in ((first, voicing), (fading, voicing), (last, final)):
            yield time, _air(voice, airflow=0.7)
    else:
        flow = 1.0 if clip.has_friction else 0.0 if clip.manner == "flap" else 0.7
        for time, voice in (
            (first, initial),
            (voiced_by, voicing),
            (fading, voicing),
            (last, final),
        ):
            yield time, _air(voice, airflow=flow, friction=float(clip.has_friction))


def _vented_knots(hold: Hold, first: float) -> _Knots:
    """Air flows while a stop's nose or sides are open, and builds up while they are shut."""
    times = [first, *(hold.start + key.at * (hold.end - hold.start) for key in hold.keys[1:])]
    voicing = float(hold.clip.voiced)
    for index, (time, vents) in enumerate(zip(times, hold.vents, strict=True)):
        if index and vents != hold.vents[index - 1]:
            yield (times[index - 1] + time) / 2, _air(voicing)
        yield time, _air(voicing, airflow=0.7) if vents else _air(voicing, pressure=0.9)


def _ends_in_puff(hold: Hold, after: Hold) -> bool:
    """Aspiration that is written on a sound of the chart follows all of it, friction too."""
    if "aspirated" in hold.clip.features:
        return after.phone != hold.phone
    return hold.has("aspirated") and hold.closes


def _puff_knots(hold: Hold, fps: float, speed: float) -> _Knots:
    """A puff of aspiration from the release until voicing starts, on one frame at least."""
    frame = (math.floor(hold.end * fps) + 1) / fps
    peak, end = min(hold.end + RAMP / speed, frame), max(hold.until, frame)
    for time, puff in ((hold.end, 0.0), (peak, 1.0), (end, 0.8), (end + PUFF_FADE / speed, 0.0)):
        yield time, _channels(puff=puff)


def _air(voicing: float, **channels: float) -> PoseVector:
    return _channels(
        **{"voicing": voicing, "glottis": VOICELESS_GLOTTIS - 0.65 * voicing} | channels
    )


def _channels(**channels: float) -> PoseVector:
    vector = np.zeros(len(IS_SHAPE))
    for name, value in channels.items():
        vector[CHANNEL[name]] = value
    return vector
