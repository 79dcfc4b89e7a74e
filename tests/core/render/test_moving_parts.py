import numpy as np
import pytest

from core.media.picture import blank
from core.render.moving_parts import DeformablePart
from core.render.qt import open_painter
from core.rigging.metric_image import MetricGrid
from core.tract.mapping import Affine

FILL, INK = (150, 150, 230, 255), (0, 0, 0, 255)


def hook(thickness):
    """A part that is broad at its joint, and then bends down in a thin tail."""
    angles = np.linspace(0, 1.5, 45)
    half = np.interp(angles, (0, 0.3, 0.6, 1.4, 1.5), (5, 5, thickness / 2, thickness / 2, 0.2))
    outer, inner = (
        (5, 42) + (30 + side * half)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
        for side in (1, -1)
    )
    return np.vstack([inner, outer[::-1]]), np.array([(3.0, 10), (3, 14)])


@pytest.mark.usefixtures("qapp")
def test_a_thin_part_that_grows_thicker_shows_only_its_fill_in_the_middle():
    grid = MetricGrid((200, 200), Affine.zoom(4))
    (free, joined), (posed, _) = hook(2.2), hook(8)
    drawn, shown = blank(grid.size), blank(grid.size)
    drawn[grid.polygon(np.vstack([free, joined])) > 0] = FILL
    drawn[grid.stroke([free], 0.5) > 0] = INK
    with open_painter(shown) as painter:
        DeformablePart(drawn, grid.place, free, joined, 0.5).draw(painter, posed, joined)
    middle = grid.grow(grid.polygon(posed), -2.5) > 0
    assert middle.sum() > 500
    assert np.mean(np.abs(shown[middle].astype(int) - FILL).max(axis=1) > 100) < 0.02
