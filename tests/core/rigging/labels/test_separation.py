from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.media.picture import resize
from core.pipeline.style_import import load_style
from core.render.layered import show_parts
from core.render.rig_factory import build_rig
from core.render.style import Style, built_in_styles
from core.rigging.layers import stack_layers

SIDE = 540  # three pixels to a millimetre
BLACK = (0, 0, 0, 255)


@cache
def plain(name):
    style = load_style(name)
    scale = SIDE / len(style.picture)
    keypoints = style.keypoints.moved(lambda points: (points + 0.5) * scale - 0.5)
    return Style(resize(style.picture, (SIDE, SIDE)), keypoints, "left")


def labelled(name):
    """A style with two words and an arrow drawn on it, and the pixels that they fill."""
    style, ink = plain(name), np.zeros((SIDE, SIDE), np.uint8)
    x, y = style.keypoints.points["tongue_tip"].astype(int)
    cv2.putText(ink, "tongue", (x + 55, y + 8), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 255, 2, cv2.LINE_AA)
    cv2.putText(ink, "jaw", (x - 130, y + 150), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 255, 2, cv2.LINE_AA)
    cv2.arrowedLine(ink, (x - 85, y + 135), (x + 70, y + 45), 255, 2, cv2.LINE_AA, tipLength=0.08)
    alpha = ink[..., None] / 255
    picture = (style.picture * (1 - alpha) + alpha * BLACK).round().astype(np.uint8)
    return replace(style, picture=picture), ink > 230


@pytest.mark.parametrize("name", ["textbook", "line"])
def test_labels_stay_still_and_whole_and_leave_nothing_on_the_moving_parts(name):
    style, ink = labelled(name)
    pose = built_in_clip("ɑ").pose
    frame, bare = build_rig(style).draw(pose), build_rig(plain(name)).draw(pose)
    assert np.mean(frame[ink][:, :3].max(axis=1) < 90) > 0.95
    elsewhere = cv2.dilate(ink.astype(np.uint8), np.ones((7, 7))) == 0
    strays = (frame[..., 1].astype(int) < bare[..., 1] - 110.0) & elsewhere
    assert strays.sum() < 0.1 * ink.sum()


def test_a_frame_can_be_drawn_without_its_labels():
    style, ink = labelled("textbook")
    frame = build_rig(style).draw(built_in_clip("ə").pose, labelled=False)
    x = int(style.keypoints.points["tongue_tip"][0])
    assert np.mean(frame[:, x:][ink[:, x:]][:, :3].max(axis=1) < 60) < 0.05


def test_labels_are_no_part_of_what_lies_behind():
    style, ink = labelled("textbook")
    assert np.mean(show_parts(style)[1][ink][:, :3].max(axis=1) < 60) < 0.1


@pytest.mark.parametrize("name", built_in_styles())
def test_nothing_is_separated_from_a_drawing_without_labels(name):
    assert not plain(name).region_of_interest.layers


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_head_runs_on_under_its_labels(mirrored):
    style, ink = labelled("cartoon")
    bare = plain("cartoon").picture
    if mirrored:
        keypoints = style.keypoints.moved(lambda points: points * (-1, 1) + (SIDE - 1, 0))
        style = Style(style.picture[:, ::-1].copy(), keypoints, "right")
        ink, bare = ink[:, ::-1], bare[:, ::-1]
    region = style.region_of_interest
    found = cv2.warpAffine(region.picture, region.to_style.matrix, (SIDE, SIDE))
    ink = ink & (found[..., 3] > 0)
    wrong = np.abs(found.astype(int) - bare).max(axis=2)
    lines = ink & (bare[..., 2] < 110)
    assert np.median(wrong[ink]) < 4
    assert lines.any() and np.median(wrong[lines]) < 80


def test_writing_brings_no_fringe_of_its_background_along():
    style, _ = labelled("cartoon")
    labels = style.region_of_interest.layers["labels"].astype(int)
    assert labels[..., 2].sum() < 0.08 * labels[..., 3].sum()


def test_a_word_on_a_clear_page_leaves_it_clear():
    style, layers = plain("cartoon"), load_style("cartoon").layers
    picture = resize(stack_layers(layers, set(layers) - {"air"}), (SIDE, SIDE))
    ink = labelled("cartoon")[1] & (cv2.dilate(picture[..., 3], np.ones((15, 15))) == 0)
    picture[labelled("cartoon")[1]] = BLACK
    region = replace(style, picture=picture).region_of_interest
    found = cv2.warpAffine(region.picture, region.to_style.matrix, (SIDE, SIDE))
    assert ink.sum() > 50 and found[ink][:, 3].mean() < 15
