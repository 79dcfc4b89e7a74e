from functools import cache

import cv2
import numpy as np
import pytest

from core.render.style import built_in_styles
from core.rigging.labels.separation import lift_labels
from core.rigging.layers import PARTS, LayerStack
from core.rigging.tracing import trace_keypoints
from tests.labelled_drawings import SIZE, ink, plain, together


def inks(style):
    """Words on the tongue, words far from the mouth, and words whose arrow crosses the chin."""
    tip = style.keypoints.points["tongue_tip"]
    return (
        ink(style, "Figure 12", (20, 40)),
        ink(style, "tongue", tip + (55, 15), weight=2),
        ink(style, "jaw", tip + (-190, 150), tip + (-140, 138), tip + (40, 45)),
    )


@cache
def lifted(name, mirrored=False):
    style = plain(name)
    picture, keypoints = together(style.picture, *inks(style)), style.keypoints
    if mirrored:
        picture = cv2.flip(picture, 1)
        keypoints = keypoints.moved(lambda points: points * (-1, 1) + (SIZE[0] - 1, 0))
    bare, labels = lift_labels(picture, trace_keypoints(keypoints, "right" if mirrored else "left"))
    labels = LayerStack(SIZE, labels)
    return (cv2.flip(bare, 1), labels.cropped(labels.box, True)) if mirrored else (bare, labels)


@pytest.mark.parametrize("name", ["textbook", "line"])
def test_each_label_is_lifted_whole_to_a_layer_of_its_own(name):
    labels = lifted(name)[1]
    assert labels.names == ("label 1", "label 2", "label 3")
    for label, drawn in zip(labels.names, inks(plain(name)), strict=True):
        found, alpha = labels.composite([label])[..., 3], drawn[..., 3]
        assert np.mean(found[alpha > 200] > 100) > 0.95
        assert np.mean(cv2.dilate(alpha, np.ones((5, 5)))[found > 100] > 0) > 0.97


@pytest.mark.parametrize(("name", "mirrored"), [("line", False), ("cartoon", True)])
def test_the_heads_lines_are_joined_up_under_its_labels(name, mirrored):
    style = plain(name)
    hidden = together(*inks(style))[..., 3] > 127
    wrong = cv2.absdiff(lifted(name, mirrored)[0], style.picture).max(axis=2)
    lines = (inks(style)[2][..., 3] > 127) & (style.picture[..., 2] < 110)
    assert np.mean(wrong[hidden] > 80) < (
        0.1 if name == "line" else 0.03
    )  # hatching is not redrawn
    assert lines.any() and np.median(wrong[lines]) < 60


def test_the_labels_laid_back_give_the_picture():
    bare, labels = lifted("textbook")
    drawn = together(plain().picture, *inks(plain()))
    assert np.count_nonzero(cv2.absdiff(together(bare, labels.composite()), drawn) > 60) < 30


@pytest.mark.parametrize("name", built_in_styles())
def test_nothing_is_lifted_from_a_drawing_without_labels(name):
    style = plain(name)
    bare, labels = lift_labels(style.picture, trace_keypoints(style.keypoints, "left"))
    assert not labels and np.array_equal(bare, style.picture)


def test_writing_brings_no_fringe_of_its_background_along():
    labels = lifted("cartoon", True)[1].composite().astype(int)
    assert labels[..., 2].sum() < 0.1 * labels[..., 3].sum()


def test_a_word_on_a_clear_page_leaves_it_clear():
    style = plain("cartoon")
    word = ink(style, "Figure 12", (20, 40))
    picture = together(style.layers.composite(PARTS[1:]), word)
    bare, labels = lift_labels(picture, trace_keypoints(style.keypoints, "left"))
    assert len(labels) == 1 and bare[word[..., 3] > 0].max() < 15
