import cv2
import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.media.box import Box
from core.media.picture import resize
from core.pipeline.style_import import load_style
from core.render.sound_check import check_sounds
from core.render.style import Style
from core.rigging.edges import measure_line
from core.rigging.fills import edges_of, join_scraps
from core.rigging.inpainting import spread_air
from core.rigging.layers import PARTS
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.proposal import propose_layers
from core.rigging.remnants import remnants_in
from core.tract.anatomy import reference_anatomy
from core.tract.curves import at_fractions

ORANGE, MAROON, BLACK = (30, 100, 235, 255), (70, 65, 190, 255), (0, 0, 0, 255)


def test_a_scrap_of_a_fill_goes_to_the_part_that_holds_the_rest():
    grid = MetricGrid.over(np.zeros(2), np.array([60, 30]), 4)
    picture = np.full((120, 240, 4), 255, np.uint8)
    picture[:, 118:122] = BLACK
    drawn = np.full((120, 240), PARTS.index("larynx"), np.uint8)
    drawn[:, :120] = PARTS.index("tongue")
    found = drawn.copy()
    found[40:60, 105:120] = PARTS.index("larynx")
    assert np.array_equal(join_scraps(found, edges_of(picture), grid)[:, :116], drawn[:, :116])


def test_two_flat_colours_of_air_meet_at_an_edge_behind_the_tongue():
    anatomy = reference_anatomy()
    grid = MetricGrid.over(np.array([-30, -50]), np.array([110, 90]), 2)
    picture = np.full((280, 280, 4), ORANGE, np.uint8)
    picture[:, 170:] = MAROON
    tongue = grid.grow(grid.polygon(np.vstack([anatomy.tongue, anatomy.tongue_base])), 1)
    picture[tongue > 0] = BLACK
    air = spread_air(MetricImage(picture, grid.place), ~tongue, Box(0, 0, 280, 280), anatomy)
    behind = air.airway[tongue > 0].astype(int)
    apart = np.minimum(*(np.abs(behind - colour).max(axis=1) for colour in (ORANGE, MAROON)))
    assert np.mean(apart > 8) < 0.02


@pytest.mark.usefixtures("qapp")
def test_back_teeth_across_the_airway_do_not_block_a_fricative():
    style = load_style("cartoon")
    picture, place, anatomy = style.picture.copy(), style.tracing.place, style.tracing.anatomy
    airway = (style.layers.composite(PARTS[1:])[..., 3] == 0) & (picture[..., 3] > 0)
    dark = np.full_like(picture, MAROON)
    for centre in place(at_fractions(anatomy.palate, np.linspace(0.15, 0.4, 4)) + (1, 3)):
        cv2.circle(dark, centre.round().astype(int), round(3.2 * place.scale), (255,) * 4, -1)
    picture[airway] = dark[airway]
    scale = 400 / len(picture)
    picture = resize(picture, (400, 400))
    keypoints = style.keypoints.moved(lambda pixels: (pixels + 0.5) * scale - 0.5)
    layers = propose_layers(picture, keypoints, "left", find_labels=False)
    cut = Style(picture, keypoints, "left", layers)
    assert not check_sounds(cut, map(built_in_clip, "st")).faults


def test_a_small_mark_that_the_tongue_half_hides_is_a_remnant_and_a_free_one_is_not():
    anatomy = reference_anatomy()
    grid = MetricGrid.over(np.array([-30, -50]), np.array([110, 90]), 2)
    tongue = grid.polygon(np.vstack([anatomy.tongue + (0, 8), anatomy.tongue_base]))
    plain = np.full((280, 280, 4), ORANGE, np.uint8)
    air = plain.copy()
    spots = at_fractions(anatomy.tongue, np.array([0.25, 0.45])) + [(0, 6), (0, -2)]
    spots = grid.place(spots).round().astype(int)
    for spot in spots:
        cv2.circle(air, spot, 4, BLACK, -1)
    owners = tongue & PARTS.index("tongue")
    remnants = remnants_in(MetricImage(air, grid.place), plain, owners, anatomy)
    assert remnants[spots[:, 1], spots[:, 0]].tolist() == [255, 0]


def test_a_blurred_edge_with_no_line_is_measured_as_soft():
    edge, outward = np.column_stack([np.arange(8.0), np.zeros(8)]), np.tile((0.0, 1.0), (8, 1))

    def softness(width):
        def colours(points):
            return np.repeat(100 + 155 * np.clip(0.5 + points[..., 1:] / width, 0, 1), 4, -1)

        return measure_line(colours, edge, outward).softness

    assert softness(0.2) == pytest.approx(0.2, abs=0.05)
    assert softness(0.6) == pytest.approx(0.6, abs=0.05)
