"""Redraw, on the built-in drawings and on heads whose keypoints are distorted."""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.lesson.media import Media
from core.media.svg import parse_svg
from core.pipeline.drawings import decode_drawing
from core.pipeline.style_import import load_style
from core.render.sound_check import check_sounds
from core.render.style import Style
from core.rigging import segmentation
from core.rigging.layers import PARTS
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.redraw.colours import BLACK, difference
from core.rigging.redraw.drawing import draw_head, redraw
from core.rigging.redraw.palette import choose_palette
from core.rigging.redraw.proportions import fit_proportions
from core.rigging.redraw.sampling import Line, Samples, sample_picture
from core.tract import reference
from core.tract.anatomy import align_head
from core.tract.points_file import track_from_dict
from core.tract.skinning import rotate_about_hinge

SOUNDS = ("p", "m", "f", "θ", "t", "n", "s", "ʃ", "l", "k", "ŋ", "w", "i", "ɑ")


def our_head():
    style = load_style("cartoon")
    return style.keypoints.moved(align_head(style.keypoints, style.facing))


def distorted(seed, amount=1.0):
    """Our keypoints under a random wave, with each point then misplaced on its own."""
    random = np.random.default_rng(seed)
    waves, phases = random.normal(0, 0.025, (2, 4)), random.uniform(0, 7, 4)
    shifts = random.normal(0, 4 * amount, (4, 2))
    head = our_head().moved(lambda points: points + np.sin(points @ waves + phases) @ shifts)
    points = {name: at + random.normal(0, 2 * amount, 2) for name, at in head.points.items()}
    return replace(head, points=points).moved(lambda at: at - points["upper_teeth"])


def style_of(svg):
    notes = parse_svg(svg, "head.svg").find("{*}metadata[@id='tonguetip']")
    track = track_from_dict(json.loads(notes.text), "head.svg")
    drawing = decode_drawing(Media("head.svg", svg))
    return Style(drawing.picture, track.frames[0], track.facing, drawing.layers)


def colour_at(style, x, y):
    return MetricImage(style.picture, style.tracing.place).at(np.array([[x, y]], float))[0, :3]


@cache
def true_parts(name):
    style = load_style(name)
    grid = MetricGrid.over(np.array([-48.0, -64.0]), np.array([120.0, 96.0]), 2)
    owners = np.zeros(grid.size[::-1], int)
    for part in style.layers.names:
        opacity = style.layers.composite([part])[..., 3].copy()
        owners[MetricImage(opacity, style.tracing.place).on(grid) > 127] = segmentation.PARTS.index(
            part
        )
    return MetricImage(255 * np.eye(len(PARTS), dtype=np.uint8)[owners], grid.place)


def samples_of(name, picture=None):
    style = load_style(name)
    picture = style.picture if picture is None else picture
    return sample_picture(picture, style.tracing.place, true_parts(name), style.tracing.anatomy)


def test_a_small_mirrored_picture_becomes_a_layered_drawing_in_its_colours():
    cartoon = load_style("cartoon")
    small = cv2.resize(cartoon.picture, (270, 270), interpolation=cv2.INTER_AREA)[:, ::-1].copy()
    points = cartoon.keypoints.moved(lambda at: (at + 0.5) * (-0.25, 0.25) + (269.5, -0.5))
    style = style_of(redraw(small, points, "right"))
    assert (style.layers.names, style.layers.size, style.facing) == (PARTS, (1080, 1080), "right")
    assert style.picture[..., 3].min() == 255
    for place in ((-35, 20), (35, -17), (40, 5), (4, 40)):  # page, airway, tongue and chin
        assert difference(colour_at(style, *place), colour_at(cartoon, *place)) < 10


@pytest.mark.parametrize("seed", range(3))
def test_sounds_of_every_place_are_right_in_a_distorted_head(seed):
    line = Line(BLACK, 3.0) if seed % 2 else None
    palette = choose_palette(Samples({}, line, shading=seed / 2, texture=seed // 2))
    style = style_of(draw_head(distorted(seed), "left", palette))
    checked = check_sounds(style, map(built_in_clip, SOUNDS))
    assert (checked.faults, checked.lacks, checked.pixels_checked) == ((), (), True)


@pytest.mark.parametrize("seed", range(8))
def test_the_fit_never_folds_or_crushes_the_head(seed):
    warp = fit_proportions(our_head(), distorted(seed, amount=2.5))
    points = MetricGrid.over(np.array([-50.0, -90.0]), np.array([135.0, 100.0]), 0.25).nodes()
    slopes = np.stack([warp(points + step) - warp(points - step) for step in np.eye(2) / 2], -1)
    stretches = np.linalg.svd(slopes, compute_uv=False)
    assert np.linalg.det(slopes).min() > 0
    assert 0.4 < stretches.min() < stretches.max() < 1.6


def test_the_fit_follows_the_artists_nose_and_chin():
    ours = our_head()
    moved = {"nose_tip": ours.points["nose_tip"] + (-7, 5), "chin": ours.points["chin"] + (6, 7)}
    fitted = ours.moved(fit_proportions(ours, replace(ours, points={**ours.points, **moved})))
    for name, point in moved.items():
        assert np.linalg.norm(fitted.points[name] - point) < 2.5


def test_a_gaping_jaw_is_brought_to_rest():
    ours = our_head()
    turn = np.exp(-16j / reference.JAW_HINGE[0])
    on_jaw = ("lower_lip", "lower_teeth", "chin")
    opened = {name: rotate_about_hinge(ours.points[name], turn) for name in on_jaw}
    assert opened["chin"][1] > ours.points["chin"][1] + 12
    fitted = ours.moved(fit_proportions(ours, replace(ours, points={**ours.points, **opened})))
    for name in on_jaw:
        assert np.linalg.norm(fitted.points[name] - ours.points[name]) < 4


def test_the_line_is_measured():
    line = samples_of("cartoon").line
    assert line.width == pytest.approx(0.85, abs=0.25)
    assert difference(line.colour, np.array([0x25, 0x2A, 0x4B], float)) < 8


def test_labels_tint_nothing():
    labelled = load_style("cartoon").picture.copy()
    for y in range(100, 1000, 90):
        cv2.putText(labelled, "palate tongue " * 4, (0, y), 0, 1.4, (0, 170, 0, 255), 3)
    plain, found = (samples_of("cartoon", picture).colours for picture in (None, labelled))
    for name in ("page", "airway", "skin", "tongue", "gum"):
        assert difference(plain[name], found[name]) < 3


def test_inner_anatomy_is_painted_only_where_the_picture_has_it():
    assert "anatomy" in choose_palette(samples_of("textbook")).features
    assert "anatomy" not in choose_palette(samples_of("cartoon")).features


@pytest.mark.parametrize("level", [0.0, 128.0, 255.0])
def test_air_and_tissue_differ_even_in_a_picture_of_one_colour(level):
    colours = dict.fromkeys(("page", "airway", "skin", "tongue", "gum"), np.full(3, level))
    values = choose_palette(Samples(colours, None, 0, 0)).values

    def painted(name):
        return np.array(list(bytes.fromhex(values[name][1:]))[::-1], float)

    for tissue in ("skin", "tongue", "gum", "teeth"):
        assert difference(painted(tissue), painted("airway")) > 19
