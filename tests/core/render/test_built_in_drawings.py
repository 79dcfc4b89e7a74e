"""The drawings in resources/styles keep the promises that the renderer relies on."""

from functools import cache

import numpy as np
import pytest

from core.pipeline.style_import import load_style
from core.render.style import built_in_styles
from core.rigging.layers import PARTS
from core.tract.curves import gaps, normals
from core.tract.keypoints import CONTOURS, KEYPOINTS, LANDMARKS
from core.tract.pose import Pose

style_named = cache(load_style)
pytestmark = pytest.mark.parametrize("name", built_in_styles())


def at(picture, points):
    x, y = points.round().astype(int).T
    return picture[y, x]


def test_every_layer_and_point_is_there(name):
    style = style_named(name)
    assert style.layers.names == PARTS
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


def test_the_soft_palate_seals_level_with_the_hard_one_and_the_uvula_hangs_free(name):
    shape = style_named(name).head.shape(Pose())
    sealed = shape.velum[gaps(shape.velum, shape.wall)[0] < 0.1]
    assert abs(sealed[:, 1].min() - shape.points["palate_end"][1]) < 4
    assert gaps(shape.points["uvula"][None], shape.wall)[0] > 3


def test_the_ridge_stands_out_from_the_slope_of_the_palate(name):
    palate = style_named(name).head.anatomy.palate
    slope = palate[(palate[:, 0] > 6) & (palate[:, 0] < 21)]
    assert gaps(slope, slope[[0, -1]])[0].max() > 2
