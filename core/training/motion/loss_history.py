"""The loss curve of a run, stored beside the checkpoint so that it survives an interruption."""

from pathlib import Path

import numpy as np

from core.runtime.files import atomic_write
from core.tract.curves import Points

_PLOT = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="-60 -30 690 380" font-size="14"
 font-family="sans-serif"><rect x="-60" y="-30" width="690" height="380" fill="white"/>
<path d="M0 0V300H600" fill="none" stroke="#777"/><text y="-12">Loss</text>
<g text-anchor="end"><text x="-8" y="10">{high:.2f}</text><text x="-8" y="300">{low:.2f}</text>
<text x="600" y="322">step {steps:.0f}</text></g>
<polyline points="{points}" fill="none" stroke="#d1495b" stroke-width="2"/></svg>
"""


class LossHistory:
    """`curve` has a row of (step, loss) for each time that the loss was logged."""

    def __init__(self, checkpoint: Path) -> None:
        self._path = checkpoint.with_name(f"{checkpoint.name}.losses")
        resumed = checkpoint.exists() and self._path.exists()
        self.curve = np.fromfile(self._path).reshape(-1, 2) if resumed else np.zeros((0, 2))

    def add(self, step: int, loss: float) -> None:
        self.curve = np.vstack([self.curve[self.curve[:, 0] < step], (step, loss)])
        with atomic_write(self._path) as draft:
            self.curve.tofile(draft)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


def write_plot(curve: Points, path: Path) -> None:
    steps, low, high = curve[-1, 0], curve[:, 1].min(), curve[:, 1].max()
    vertices = (curve - (0, high)) / (steps, low - high - 1e-9) * (600, 300)
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in vertices)
    with atomic_write(path) as draft:
        draft.write_text(_PLOT.format(steps=steps, low=low, high=high, points=points), "utf-8")
