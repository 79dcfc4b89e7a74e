"""Draw a pose once for all the steps of an item: a slow step passes through the normal one's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from core.media.scene import Patch, Scene
from core.pipeline.performance import Performance
from core.render.panels import FramePanel, PanelState
from core.render.stage import Composition, Stage

KEPT_BYTES = 96_000_000  # of the first step's views
UNSEEN = 0.01  # a difference between two poses, in millimetres or as a share


@dataclass
class SharedViews:
    """A later step shows the first step's views wherever the two would look the same.

    Views are kept only for frames that were prepared, as an export's are, so a preview keeps none.
    """

    fps: float
    _first: tuple[Performance, Composition] | None = None
    _has_later: bool = False
    _kept: dict[PanelState, dict[int, Patch]] = field(default_factory=dict)  # by panel
    _bytes: int = 0

    def scene(self, performance: Performance, shown: Composition, stage: Stage) -> Scene:
        first = self._first = self._first or (performance, shown)
        is_first = first[1] is shown
        if first[1].panels is shown.panels:
            patch = self._kept_patch if is_first else self._reused_patch
            panels = (
                replace(panel, patch=partial(patch, number, panel))
                for number, panel in enumerate(shown.panels)
            )
            shown = replace(shown, panels=tuple(panels))
            if not is_first:
                self._has_later, ratio = True, performance.timeline.speed / first[0].timeline.speed
                shown = replace(shown, state_at=partial(self._state, shown.state_at, ratio))

        def prepare(times: Sequence[float]) -> None:
            shown.prepare([time for time in times if not self._kept.get(shown.state_at(time))])
            if is_first and self._has_later and self._bytes < KEPT_BYTES:
                for time in times:
                    self._kept.setdefault(shown.state_at(time), {})

        return replace(performance.scene_of(shown, stage), prepare=prepare)

    def _state(self, own: Callable[[float], PanelState], ratio: float, time: float) -> PanelState:
        assert self._first
        state, number = own(time), time * ratio * self.fps
        if abs(number - round(number)) > 1e-4:
            return state
        earlier = self._first[1].state_at(round(round(number) / self.fps, 9))
        return earlier if _look_alike(earlier, state) else state

    def _kept_patch(self, number: int, panel: FramePanel, state: PanelState) -> Patch:
        patch, kept = panel.patch(state), self._kept.get(state)
        if kept is not None and number not in kept and self._bytes < KEPT_BYTES:
            kept[number] = patch
            self._bytes += patch.picture.nbytes
        return patch

    def _reused_patch(self, number: int, panel: FramePanel, state: PanelState) -> Patch:
        """A view is let go once it is reused, since a take may outlast its frames."""
        return self._kept.get(state, {}).pop(number, None) or panel.patch(state)


def _look_alike(first: PanelState, second: PanelState) -> bool:
    return (
        replace(first, packed=second.packed, clock=second.clock) == second
        and abs(first.clock - second.clock) < 1e-6
        and np.abs(first.pose.vector() - second.pose.vector()).max() < UNSEEN
    )
