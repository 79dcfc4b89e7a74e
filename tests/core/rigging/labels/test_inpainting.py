import cv2
import numpy as np
import pytest

from core.media.picture import lay_over
from core.rigging.labels.inpainting import extract_labels, inpaint_labels
from core.rigging.matting import colour_difference

BLACK, WHITE, PINK, NAVY = (0, 0, 0, 255), (255,) * 4, (190, 170, 240, 255), (60, 30, 20, 255)
BLUE, CLEAR = (220, 90, 0, 255), (0, 0, 0, 0)


@pytest.mark.parametrize(
    "page, fill, ink", [(WHITE, PINK, BLACK), (NAVY, NAVY, WHITE), (CLEAR, PINK, BLACK)]
)
def test_a_curve_is_joined_up_under_a_pointer_and_flat_colours_stay_flat(page, fill, ink):
    clean = np.full((120, 160, 4), page, np.uint8)
    cv2.circle(clean, (90, 70), 40, fill, -1, cv2.LINE_AA)
    cv2.circle(clean, (90, 70), 40, ink, 2, cv2.LINE_AA)
    mask = cv2.line(np.zeros((120, 160), np.uint8), (10, 15), (95, 65), 255, 2)
    picture = clean.copy()
    picture[mask > 0] = BLUE
    drawing = inpaint_labels(picture, mask, mask)
    errors = colour_difference(drawing.picture, clean)
    assert errors.max() < 150 and (errors > 60).sum() < 12
    assert not errors[:30, :40].any() and not errors[55:, 80:105].any()
    lay_over(drawing.picture, extract_labels(drawing, picture, 3))
    assert colour_difference(drawing.picture, picture)[mask > 0].mean() < 4
