"""Drive a style directly from a clip, when both show the same head.

Between two different heads only a pose is transferred, since it alone preserves contacts. When the
style is the clip's own speaker, or was painted over one of its frames, the clip's control points
and learned keypoints can drive it directly, which keeps far more of the speaker's motion.
"""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
import torch
from torch import Tensor

from core.networks.motion.model import EncodedSource, MotionTransfer
from core.render.learned.network import batch_of, colours_for
from core.render.style import Style
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.network_square import cut_square, in_square
from core.runtime.errors import InputError
from core.tract.anatomy import align_head, estimate_anatomy
from core.tract.control_points import HARD_PALATE, NAMED_INDEX, PHARYNX_WALL, control_points_of
from core.tract.curves import Points
from core.tract.driving_clip import DrivingClip
from core.tract.mapping import Affine

BONE = [*HARD_PALATE, *PHARYNX_WALL, NAMED_INDEX["upper_teeth"], NAMED_INDEX["nose_tip"]]
# Millimetres by which a head's bones may differ between pictures. Two heads differ by 2 or more.
_SAME_HEAD = 1.4
_FRAMES_TRIED = 40  # spread evenly over the clip


@dataclass(frozen=True, eq=False)
class Registration:
    to_head: Affine  # the clip's pixels to its own millimetres
    to_style: Affine  # the clip's millimetres to the style's
    offsets: Points  # from each of the clip's control points to the style's


def register_clip(clip: DrivingClip, style: Style) -> Registration | None:
    """Fit a similarity transform from the bones of the clip's closest frame to the style's.

    Return None if they are not the same head.
    """
    drawn = control_points_of(style.head.anatomy)
    marked = control_points_of(
        estimate_anatomy(style.keypoints.moved(style.tracing.place.inverse()))
    )
    fits = []
    for frame in clip.track.frames[:: 1 + len(clip.track.frames) // _FRAMES_TRIED]:
        with suppress(InputError):  # a frame that was tracked wrongly
            to_head = align_head(frame, clip.track.facing)
            seen = control_points_of(estimate_anatomy(frame.moved(to_head)))
            rotation, shift = np.polyfit(seen[BONE] @ (1, 1j), marked[BONE] @ (1, 1j), 1)
            matrix = [
                (rotation.real, -rotation.imag, shift.real),
                (rotation.imag, rotation.real, shift.imag),
            ]
            to_style = Affine(np.array(matrix))
            distances = np.hypot(*(to_style(seen) - marked).T)
            if distances[BONE].mean() < _SAME_HEAD:
                same = to_style(seen) if distances.mean() < _SAME_HEAD else marked
                fits.append((distances.mean(), Registration(to_head, to_style, drawn - same)))
    return min(fits, key=itemgetter(0))[1] if fits else None


class ClipDriver:
    """Gives a clip's control points and learned keypoints, reading only as far as is asked for."""

    def __init__(
        self,
        clip: DrivingClip,
        registration: Registration,
        square: MetricGrid,
        model: MotionTransfer,
        source: EncodedSource,
    ) -> None:
        self._times = [frame.time for frame in clip.track.frames]
        self._pending = _track_clip(clip, registration, square, model, source)
        self._computed: list[tuple[Tensor, Tensor]] = []
        self._lock = threading.Lock()

    def at(self, time: float) -> tuple[Tensor, Tensor] | None:
        """Return the control points and keypoints, or None if the video ends before its track."""
        index = float(np.interp(time, self._times, range(len(self._times))))
        before, after = int(index), int(np.ceil(index))
        with self._lock:
            while len(self._computed) <= after and (found := next(self._pending, None)):
                self._computed.append(found)
        if len(self._computed) <= after:
            return None
        control_points, keypoints = (
            torch.lerp(first, second, index - before)
            for first, second in zip(self._computed[before], self._computed[after], strict=True)
        )
        return control_points, keypoints


def _track_clip(
    clip: DrivingClip,
    registration: Registration,
    square: MetricGrid,
    model: MotionTransfer,
    source: EncodedSource,
) -> Iterator[tuple[Tensor, Tensor]]:
    place, first = registration.to_head.then(registration.to_style).inverse(), None
    for frame, picture in zip(clip.track.frames, clip.pictures(), strict=False):
        found = registration.to_style(
            control_points_of(estimate_anatomy(frame.moved(registration.to_head)))
        )
        control_points = batch_of(in_square(found + registration.offsets, square), model)
        colours = colours_for(cut_square(MetricImage(picture, place), square), model)
        first = first or model.encode_source(colours, control_points)
        # Keypoints lie a little differently in another style, so only their residual is kept.
        predicted = model.forecast(first.keypoints, first.control_points, control_points)
        residual = model.find_keypoints(colours, first) - predicted
        control_points = control_points.clone()
        control_points[:, BONE] += (source.control_points - first.control_points)[:, BONE]
        predicted = model.forecast(source.keypoints, source.control_points, control_points)
        yield control_points, predicted + residual
