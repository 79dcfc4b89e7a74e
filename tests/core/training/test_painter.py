from dataclasses import replace

import numpy as np
import pytest

from core.media.picture import blank, lay_over
from core.rigging.metric_image import MetricGrid
from core.rigging.segmentation import PARTS
from core.training.synthetic.heads import STEP, random_head
from core.training.synthetic.layers import split_layers
from core.training.synthetic.looks import BLACK, KINDS, WHITE, Look, random_look
from core.training.synthetic.painter import paint

GRID = MetricGrid.over(np.array([-50.0, -70.0]), np.array([130.0, 110.0]), 3)


@pytest.mark.parametrize("kind", [*KINDS, "scan"])
def test_each_part_lies_where_the_head_has_it_in_every_kind_of_drawing(kind):
    random = np.random.default_rng(4)
    head = random_head(random, realistic=True)
    painting = paint(head, random_look(random, kind), GRID, random)
    inside = {
        "tongue": head["tongue"][2 * STEP : -2 * STEP].mean(axis=0),
        "upper_lip": head["upper_lip"][2 * STEP : 5 * STEP].mean(axis=0),
        "lower_lip": head["lower_face"][STEP : 5 * STEP].mean(axis=0),
        "air": head["upper_lip"][2 * STEP] - (10, 0),
    }
    for name, point in inside.items():
        column, row = GRID.place(point).round().astype(int)
        assert PARTS[painting.parts[row, column]] == name
    assert painting.picture.std() > 3


def test_outlines_belong_to_the_tissue_out_to_their_outer_edge():
    look = Look("line", WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, BLACK, 1.6)
    shares = []
    for seed in range(5):
        random = np.random.default_rng(seed)
        painting = paint(replace(random_head(random), has_folds=False), look, GRID, random)
        shares.append(np.mean(painting.parts[painting.picture[..., 0] < 100] > 0))
    assert np.median(shares) > 0.98


def test_the_layers_of_a_painting_stack_up_to_its_tissue():
    random = np.random.default_rng(1)
    painting = paint(random_head(random), random_look(random, "medical"), GRID, random)
    stacked, tissue = blank(GRID.size), painting.parts > 0
    for layer in split_layers(painting).values():
        lay_over(stacked, layer)
    assert (stacked[tissue, :3] == painting.picture[tissue]).all()
    assert (stacked[..., 3] == 255).all()
