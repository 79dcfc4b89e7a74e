from functools import cache

import cv2
import numpy as np
import pytest

from core.render.style import built_in_styles
from core.rigging.labels.separation import lift_labels
from core.rigging.layers import PARTS, LayerStack
from core.rigging.proposal import propose_layers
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
    bare, labels = lift_labels(picture, keypoints, "right" if mirrored else "left")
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
    bare, labels = lift_labels(style.picture, style.keypoints, "left")
    assert not labels and np.array_equal(bare, style.picture)


def test_writing_brings_no_fringe_of_its_background_along():
    labels = lifted("cartoon", True)[1].composite().astype(int)
    assert labels[..., 2].sum() < 0.1 * labels[..., 3].sum()


def test_a_word_on_a_clear_page_leaves_it_clear():
    style = plain("cartoon")
    word = ink(style, "Figure 12", (20, 40))
    picture = together(style.layers.composite(PARTS[1:]), word)
    bare, labels = lift_labels(picture, style.keypoints, "left")
    assert len(labels) == 1 and bare[word[..., 3] > 0].max() < 15


def shapes_drawn(style, curves, colour, weight=1, patches=()):
    """A picture of lines and filled shapes, whose points are counted from the tongue's tip."""
    alpha, tip = np.zeros(style.picture.shape[:2], np.uint8), style.keypoints.points["tongue_tip"]
    lines, shapes = ([np.int32(tip + each) for each in group] for group in (curves, patches))
    cv2.polylines(alpha, lines, False, 255, weight, cv2.LINE_AA)
    cv2.fillPoly(alpha, shapes, 255, cv2.LINE_AA)
    return (alpha[..., None] / 255 * (*colour, 255)).round().astype(np.uint8)


def share_left(style, mark, *others):
    """How much of a mark stays on the head when the labels are lifted."""
    bare = lift_labels(together(style.picture, mark, *others), style.keypoints, "left")[0]
    return np.mean(cv2.absdiff(bare, style.picture).max(axis=2)[mark[..., 3] > 127] > 80)


def test_a_curved_pointer_and_its_ring_are_lifted_with_their_word():
    style, green = plain("cartoon"), (0, 110, 0)
    along, turn = np.linspace(0, 1, 60), np.linspace(0, 2 * np.pi, 40)
    curve = np.column_stack([-140 + 200 * along, 138 - 95 * along + 14 * np.sin(9 * along)])
    ring = curve[-1] + (9, 0) + 9 * np.column_stack([np.cos(turn), np.sin(turn)])
    word = ink(style, "jaw", style.keypoints.points["tongue_tip"] + (-190, 150), colour=green)
    assert share_left(style, shapes_drawn(style, [curve, ring], green, 2), word) < 0.05


def test_an_arrow_with_no_words_is_lifted():
    style = plain("cartoon")
    head = [(45, 30), (66, 21), (66, 39)]
    assert (
        share_left(style, shapes_drawn(style, [[(66, 30), (115, 30)]], (0, 0, 0), 3, [head])) < 0.05
    )


def test_a_lips_line_is_painted_again_where_a_pointer_hid_it():
    style = plain("cartoon")
    lip = style.keypoints.points["lower_lip"]
    word = ink(style, "lower lip", lip + (-190, 8))
    pointer = np.zeros_like(word)
    ends = (np.int32(lip + offset).tolist() for offset in ((-75, 0), (12, 1)))
    cv2.line(pointer, *ends, (220, 0, 0, 255), 5)
    layers = propose_layers(together(style.picture, word, pointer), style.keypoints, "left")
    dark, wanted = (
        np.uint8(picture[..., :3].max(axis=2) < 130)
        for picture in (layers.composite(PARTS), style.picture)
    )
    hidden = (wanted > 0) & (pointer[..., 3] > 0)
    assert hidden.sum() > 30 and cv2.dilate(dark, np.ones((5, 5)))[hidden].mean() > 0.9
