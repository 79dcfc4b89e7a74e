import cv2
import numpy as np
import pytest

from core.media.picture import flatten
from core.pipeline.style_import import load_style
from core.rigging.segmentation import PARTS, segment
from core.tract.anatomy import align_head, box_corners, estimate_anatomy, moving_bounds
from core.tract.curves import normals, resample
from core.tract.keypoints import Keypoints


@pytest.fixture(scope="module")
def style(qapp):
    """A drawing that the network was not trained on."""
    return load_style("cartoon")


def parts_at(image, points):
    columns, rows = image.place(points).round().astype(int).T
    return [PARTS[index] for index in image.pixels[rows, columns].argmax(axis=1)]


def test_the_grid_covers_all_that_moves(style):
    image = segment(style.picture, style.keypoints, style.facing)
    keypoints = style.keypoints.moved(align_head(style.keypoints, style.facing))
    corners = image.place(box_corners(*moving_bounds(estimate_anatomy(keypoints))))
    assert image.pixels.shape[2] == len(PARTS) and image.pixels.dtype == np.uint8
    assert (corners > 0).all() and (corners < image.grid.size).all()


@pytest.mark.parametrize("error", [0, -3, 3])
def test_the_tongue_ends_at_its_drawn_edge_even_if_its_contour_is_wrong(style, error):
    to_head = align_head(style.keypoints, style.facing)
    tongue = style.keypoints.contours["tongue"]
    wrong = Keypoints({}, {"tongue": tongue + np.array([0, error / to_head.scale])})
    image = segment(style.picture, style.keypoints.overridden_by(wrong), style.facing)
    edge = resample(to_head(tongue), 20)[3:-3]
    assert set(parts_at(image, edge - 1.5 * normals(edge))) == {"tongue"}
    assert set(parts_at(image, edge + 1.5 * normals(edge))) == {"air"}


def test_each_lip_and_row_of_teeth_is_its_own_part(style):
    image = segment(style.picture, style.keypoints, style.facing)
    points = style.keypoints.moved(align_head(style.keypoints, style.facing)).points
    inward = {
        "upper_lip": (0, -3),
        "lower_lip": (0, 3),
        "upper_teeth": (1, -4),
        "lower_teeth": (0.5, 4),
    }
    inside = np.array([points[name] + step for name, step in inward.items()])
    assert parts_at(image, inside) == list(inward)


def test_a_mirrored_opaque_copy_with_a_margin_gives_the_same_parts(style):
    copy = cv2.copyMakeBorder(flatten(style.picture)[:, ::-1], 12, 0, 12, 0, cv2.BORDER_REPLICATE)
    keypoints = style.keypoints.moved(lambda p: p * (-1, 1) + (copy.shape[1] - 1, 12))
    first = segment(style.picture, style.keypoints, "left").pixels.argmax(axis=2)
    assert np.mean(segment(copy, keypoints, "right").pixels.argmax(axis=2) == first) > 0.98
