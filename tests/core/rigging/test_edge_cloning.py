import cv2
import numpy as np

from core.media.picture import blank
from core.rigging.edge_cloning import clone_edge
from core.rigging.metric_image import MetricImage
from core.rigging.outlines import find_outlines, to_millimetres
from core.rigging.part_outlines import STEP
from core.tract.mapping import Affine

FILL, INK = (150, 150, 230, 255), (90, 20, 20, 255)


def test_a_hidden_edge_takes_the_line_that_is_drawn_elsewhere():
    drawn, place = blank((200, 200)), Affine.zoom(5, (0, 0))
    cv2.circle(drawn, (100, 100), 80, INK, cv2.FILLED)
    cv2.circle(drawn, (100, 100), 75, FILL, cv2.FILLED)
    spoilt = drawn.copy()
    spoilt[:40, 85:115][drawn[:40, 85:115, 3] > 0] = FILL
    outline = to_millimetres(find_outlines(drawn[..., 3].copy())[0], place, STEP)
    apart = np.hypot(*(outline - (20, 4)).T)
    mended = clone_edge(MetricImage(spoilt, place), outline, apart < 4, apart > 6, 1.5, lined=True)
    assert np.abs(mended[22, 85:115].astype(int) - INK).max() < 40
    assert np.array_equal(mended[45:], drawn[45:]) and not mended[:17].any()


def test_a_hidden_stretch_just_off_the_page_is_left_alone():
    drawn, place = blank((200, 200)), Affine.zoom(5, (0, 0))
    cv2.circle(drawn, (100, 100), 80, FILL, cv2.FILLED)
    outline = to_millimetres(find_outlines(drawn[..., 3].copy())[0], place, STEP) + (0, 36.5)
    top, page = outline[:, 1] < 41, MetricImage(drawn, place)
    assert np.array_equal(clone_edge(page, outline, top, ~top, 1.5, lined=True), drawn)
