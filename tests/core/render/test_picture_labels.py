from dataclasses import replace

import cv2
import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.media.box import Box
from core.render.framing import frame_style
from core.render.label_motion import label_motion
from core.render.look import Look
from core.render.pointer_choice import PointerChoice
from core.render.rig_factory import build_rig
from core.render.stage import Stage
from core.render.style import RendererSettings
from core.rigging.layers import LayerStack
from core.tract.curves import at_fractions, spline
from tests.labelled_drawings import ink, plain, whole, with_labels

GREEN = (0, 255, 0)
OPEN, VELAR, NASAL = (built_in_clip(sound).pose for sound in "ɑkm")
WORDS = Box(0, 0, 115, 540).area


def green(frame):
    """Where labels are drawn, as rows of x and y."""
    return np.argwhere(frame[..., 1].astype(int) - frame[..., [0, 2]].max(axis=2) > 90)[:, ::-1]


def spot(rig, pose, part):
    shape = rig.shape(pose)
    return shape.tongue[len(shape.tongue) // 2] if part == "tongue" else shape.points[part]


def pointing_at(part, **fields):
    style = plain()
    drawn = {**style.head.anatomy.points, "tongue": style.head.anatomy.points["tongue_body"]}
    tip = style.tracing.place(drawn[part])
    return with_labels(style, ink(style, "this part", (10, 420), (125, 410), tip, GREEN), **fields)


@pytest.mark.parametrize(
    ("part", "pose", "renderer"),
    [
        ("lower_lip", OPEN, "layers"),
        ("chin", OPEN, "layers"),
        ("uvula", VELAR, "layers"),
        ("tongue", VELAR, "layers"),
        ("lower_lip", OPEN, "learned"),
    ],
)
def test_a_pointer_stays_straight_and_on_its_part_while_its_words_keep_still(part, pose, renderer):
    rig = build_rig(pointing_at(part, renderer=RendererSettings(renderer)))
    frame = rig.draw(pose)
    assert np.array_equal(frame[WORDS], rig.still[WORDS])
    line, start = green(frame)[green(frame)[:, 0] > 122], np.array((125, 410))
    tip = line[np.hypot(*(line - start).T).argmax()]
    if part == "tongue":
        assert np.hypot(*(rig.shape(pose).tongue - tip).T).min() < 8
    else:
        assert np.hypot(*(tip - spot(rig, pose, part))) < 5
    before = green(rig.still)
    assert np.hypot(*(tip - before[np.hypot(*(before - start).T).argmax()])) > 8
    local = ((line - start) @ (1, 1j)) / complex(*(tip - start)) * np.hypot(*(tip - start))
    assert np.abs(local.imag[local.real < local.real.max() - 14]).max() < 2.5
    assert np.diff(np.sort(local.real)).max() < 4


def test_a_bracket_along_the_tongue_turns_with_it():
    style = plain()
    start, end = style.tracing.place(at_fractions(style.head.anatomy.tongue, np.array([0.1, 0.3])))
    bracket = cv2.line(
        np.zeros_like(style.picture), *np.int32([start, end]) + (8, 16), (*GREEN, 255), 2
    )
    rig = build_rig(with_labels(style, bracket))

    def slope(frame):
        return np.degrees(np.arctan(np.polyfit(*green(frame).T, 1)[0]))

    assert slope(rig.draw(VELAR)) < slope(rig.still) - 8


def test_words_on_the_tongue_move_with_it_without_bending():
    style = plain()
    words = ink(style, "back", style.keypoints.points["tongue_body"] + (-30, 45), colour=GREEN)
    rig = build_rig(with_labels(style, words))
    before, after = green(rig.still), green(rig.draw(VELAR))
    assert np.hypot(*(after.mean(axis=0) - before.mean(axis=0))) > 6
    assert np.abs(np.ptp(after, axis=0) - np.ptp(before, axis=0)).max() <= 1


def test_labels_keep_still_or_hide_as_the_look_says_unless_the_style_says_otherwise():
    def shown(mode, **fields):
        stage = Stage(pointing_at("chin", **fields), Look(bare=True, picture_labels=mode))
        return green(stage.rig.draw(OPEN))

    drawn = green(pointing_at("chin").picture)
    assert np.abs(shown("keep").mean(axis=0) - drawn.mean(axis=0)).max() < 1
    assert not len(shown("hide"))
    assert not len(shown("follow", label_modes={"label 1": "hide"}))
    assert not len(shown("follow", label_modes={"labels": "hide"}))
    assert np.array_equal(shown("hide", label_modes={"label 1": "follow"}), shown("follow"))


def test_a_frame_can_be_drawn_without_its_labels():
    frame = build_rig(pointing_at("chin")).draw(OPEN, labelled=False)
    assert np.array_equal(frame, build_rig(plain()).draw(OPEN))


def test_a_layer_of_many_labels_is_split_into_one_for_each_at_any_size():
    style, points = plain(), plain().keypoints.points
    inks = [
        ink(style, "upper lip", (10, 200), (130, 195), points["upper_lip"], GREEN),
        ink(style, "chin", (60, 480), (115, 470), points["chin"], GREEN),
    ]
    style = with_labels(style, *inks, label_modes={"label 1": "hide"})
    assert style.layers.labels == ("label 1", "label 2")
    for name, drawn in zip(style.layers.labels, inks, strict=True):
        assert np.array_equal(style.layers.composite([name]), drawn)

    def redraw(scale):
        own, size = style.own_layers, [round(side * scale) for side in style.layers.size]
        return LayerStack.of({name: cv2.resize(own.composite([name]), size) for name in own.names})

    vector = replace(style, redraw=redraw)
    large = green(build_rig(vector, (1100, 1100), "keep").draw(OPEN))
    back = frame_style(vector, (1100, 1100), "keep").view.inverse()(large)
    assert np.abs(back.min(axis=0) - green(inks[1]).min(axis=0)).max() < 3


def test_a_mirrored_view_shows_words_that_can_be_read():
    style = pointing_at("chin")
    drawn, mirrored = style.picture, Stage(style, Look(bare=True, mirrored=True)).rig.draw(NASAL)
    words = green(drawn[WORDS]), green(mirrored[:, -WORDS[1].stop :])
    assert np.array_equal(*(each - each.min(axis=0) for each in words))


def test_the_framing_keeps_shown_labels_whole_and_closes_in_when_they_are_hidden():
    style, size = pointing_at("chin"), (400, 400)
    view, shown = frame_style(style, size, "follow")
    corners = view(green(style.picture))
    assert shown == {"label 1": "follow"} and corners.min() > 0 and corners.max() < 400
    close = frame_style(style, size, "hide").view
    assert np.array_equal(close.matrix, frame_style(plain(), size, "follow").view.matrix)
    assert close.scale > 1.15 * view.scale


def test_a_label_so_far_out_that_the_mouth_would_be_tiny_is_left_out_unless_asked_for():
    page, size = plain(margin=1400), (400, 400)
    far = ink(page, "far away", (10, 300), (140, 295), page.keypoints.points["chin"], GREEN)
    style = with_labels(page, far)
    assert (
        frame_style(style, size, "follow").view.scale == frame_style(page, size, "hide").view.scale
    )
    assert not len(green(build_rig(style, size).draw(OPEN)))
    asked = replace(style, label_modes={"label 1": "keep"})
    assert frame_style(asked, size, "follow").view(np.array([10, 300]))[0] > 0


def test_a_curved_pointer_does_not_tear_where_it_passes_over_a_moving_part():
    style = plain()
    words = ink(style, "velum", (10, 300), colour=GREEN)
    tip, over = (style.keypoints.points[name] for name in ("uvula", "tongue_body"))
    curve = spline([(100, 292), (250, 275), over + (0, 20), tip], 60).round().astype(np.int32)
    cv2.polylines(words, [curve], False, (*GREEN, 255), 2)
    cv2.arrowedLine(words, curve[-3], curve[-1], (*GREEN, 255), 2, tipLength=0.8)
    rig = build_rig(with_labels(style, words))
    shown = np.zeros(rig.still.shape[:2], np.uint8)
    shown[tuple(green(rig.draw(OPEN)).T[::-1])] = 1
    assert cv2.connectedComponents(cv2.dilate(shown[:, 100:], np.ones((3, 3))))[0] == 2


def tips_of(frame, start):
    """The ends of the two lines that fork at `start`, the upper one first."""
    line = green(frame)[green(frame)[:, 0] > start[0] + 30]
    arms = line[line[:, 1] < start[1]], line[line[:, 1] > start[1]]
    return [arm[np.hypot(*(arm - start).T).argmax()] for arm in arms]


def test_each_arm_of_a_narrow_fork_follows_its_own_lip():
    style = plain()
    start = style.keypoints.points["lower_lip"].round().astype(int) + (-90, -8)
    words = ink(style, "lips", start + (-55, 8), colour=GREEN)
    for lip in ("upper_lip", "lower_lip"):
        cv2.line(words, start, whole(style.keypoints.points[lip]), (*GREEN, 255), 1, cv2.LINE_AA)
    rig = build_rig(with_labels(style, words))
    for tip, lip in zip(tips_of(rig.draw(OPEN), start), ("upper_lip", "lower_lip"), strict=True):
        assert np.hypot(*(tip - spot(rig, OPEN, lip))) < 6


def test_a_number_beside_a_lip_goes_with_it():
    style = plain()
    number = ink(style, "8", style.keypoints.points["lower_lip"] + (-34, 30), colour=GREEN)
    rig = build_rig(with_labels(style, number))
    assert green(rig.draw(OPEN)).mean(axis=0)[1] > green(rig.still).mean(axis=0)[1] + 8


def test_an_artist_overrules_what_a_pointer_follows_and_where_it_points():
    drawn, start = pointing_at("chin"), np.array((125, 410))
    (pointer,) = label_motion(drawn, "label 1").pointers.values()
    choice = PointerChoice.between(pointer.start, pointer.end)
    still = build_rig(replace(drawn, pointers=(replace(choice, part="head"),)))
    assert np.array_equal(green(still.draw(OPEN)), green(drawn.picture))
    lip = whole(drawn.keypoints.points["lower_lip"])
    rig = build_rig(replace(drawn, pointers=(replace(choice, tip=lip),)))
    line = green(rig.draw(OPEN))[green(rig.draw(OPEN))[:, 0] > 122]
    assert (
        np.hypot(*(line[np.hypot(*(line - start).T).argmax()] - spot(rig, OPEN, "lower_lip"))) < 6
    )
