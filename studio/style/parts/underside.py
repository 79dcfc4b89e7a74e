"""The handles on the tongue's underside, and the edit that a drag of one makes."""

import numpy as np

from core.rigging.edits import Underside
from core.rigging.selection import as_path
from core.rigging.tracing import Tracing
from core.tract.curves import Points, resample, smoothstep
from core.tract.mapping import Affine
from studio.canvas.overlay import EDITED_COLOUR, Handle, Overlay, Polyline

_SAMPLES = 13
_HANDLES = {"underside 1": 4, "underside 2": 8, "underside 3": 12}  # each one's index on the curve


def underside_of(tracing: Tracing) -> Points:
    """From the tip to where the tongue joins the floor of the mouth, in the picture's pixels."""
    return tracing.place(resample(tracing.anatomy.underside, _SAMPLES)[::-1])


def underside_overlay(curve: Points) -> Overlay:
    handles = tuple(Handle(name, curve[index]) for name, index in _HANDLES.items())
    return Overlay(handles, (Polyline(curve, EDITED_COLOUR),))


def drag_underside(curve: Points, handle: str, target: Points) -> Points:
    """The tip stays. The end draws the whole curve after it, and the others bend it nearby."""
    index, steps = _HANDLES[handle], np.arange(_SAMPLES, dtype=float)
    if index == _SAMPLES - 1:
        weights = steps / index
    else:
        weights = np.minimum(smoothstep(0, index, steps), smoothstep(_SAMPLES - 1, index, steps))
    return curve + weights[:, None] * (target - curve[index])


def underside_edit(tracing: Tracing, curve: Points, to_original: Affine) -> Underside:
    """The top of the tongue, the teeth and the chin keep their places."""
    anatomy = tracing.anatomy
    held = [anatomy.points[name] for name in ("lower_teeth", "lower_lip", "chin", "jaw_base")]
    pins = tracing.place(np.vstack([resample(anatomy.tongue, 25)[1:], *held]))
    before, after = (as_path(to_original(each[::2])) for each in (underside_of(tracing), curve))
    return Underside(tuple(zip(before, after, strict=True)), as_path(to_original(pins)))
