"""The drawings in resources/styles keep the promises that the renderer relies on."""

from functools import cache

import numpy as np
import pytest

from core.pipeline.style_import import load_style
from core.render.style import built_in_styles
from core.tract.curves import normals
from core.tract.keypoints import CONTOURS, KEYPOINTS, LANDMARKS

style_named = cache(load_style)
pytestmark = pytest.mark.parametrize("name", built_in_styles())


def at(picture, points):
    x, y = points.round().astype(int).T
    return picture[y, x]


def test_every_layer_and_point_is_there(name):
    style = style_named(name)
    assert {"air", "head", "soft_palate", "tongue", "jaw", "upper_lip"} < set(style.layers.names)
    assert style.layers.composite(["air"])[..., 3].min() == 255
    assert all(style.keypoints.points[point] is not None for point in KEYPOINTS + LANDMARKS)


@pytest.mark.parametrize("contour", CONTOURS)
def test_contours_lie_on_the_drawn_outline(name, contour):
    style = style_named(name)
    assert at(style.picture, style.keypoints.contours[contour])[:, 1].max() < 110


def test_the_air_above_the_tongue_is_one_colour(name):
    style = style_named(name)
    tongue = style.keypoints.contours["tongue"][5:-15]
    assert np.ptp(at(style.picture, tongue + 15 * normals(tongue)), axis=0).max() == 0
