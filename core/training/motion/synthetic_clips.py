"""Training clips made by the layered renderer, from which the networks learn how parts move."""

from collections.abc import Iterator
from functools import cache
from itertools import count

import numpy as np
from numpy.random import Generator

from core.animation.built_in import built_in_clip, symbols
from core.languages.en.accents import AMERICAN
from core.render.layered import LayeredRig
from core.render.style import Style
from core.rigging.layers import LayerStack
from core.rigging.metric_image import MetricGrid, MetricImage
from core.rigging.network_square import SIDE, cut_square, in_square, square_over
from core.runtime.errors import InputError
from core.tract.control_points import control_points_of, posed_control_points
from core.tract.curves import Points
from core.tract.mapping import Affine
from core.tract.pose import Pose
from core.training.motion.training_clip import TrainingClip, TrainingClipKind
from core.training.synthetic.heads import STEP, random_head
from core.training.synthetic.layers import split_layers
from core.training.synthetic.looks import random_look
from core.training.synthetic.painter import paint_smoothly
from core.vision.crop import flatten_to_bgr

_GRID = MetricGrid.over(np.array([-62.0, -88.0]), np.array([140.0, 136.0]), 2.6)
_MAX_JAW_OPENING = 30.0  # millimetres
_LOOKS = {
    "line": 0.1,
    "silhouette": 0.08,
    "flat": 0.2,
    "medical": 0.22,
    "rendered": 0.18,
    "scan": 0.22,
}


def animate_style(
    style: Style, count: int, random: Generator, kind: TrainingClipKind = TrainingClipKind.DRAWING
) -> TrainingClip:
    """Draws the style in `count` random poses, without its labels."""
    head, place = style.head, style.tracing.place
    square = square_over(head.anatomy)
    # A rig can only scale and shift, so a head that is tilted or faces right is turned afterward.
    middle = place(square.place.inverse()(np.full(2, (SIDE - 1) / 2)))
    scale = square.place.scale / place.scale
    view = Affine.zoom(scale, (SIDE - 1) / 2 - scale * middle)
    rig, poses = LayeredRig(style, (SIDE, SIDE), view), [_random_pose(random) for _ in range(count)]
    frames = [
        cut_square(MetricImage(rig.draw(pose, labelled=False), place.then(view)), square)
        for pose in poses
    ]
    control_points = [posed_control_points(head, pose) for pose in poses]
    if not style.layers.labels:
        frames[0] = cut_square(MetricImage(style.picture, place), square)
        control_points[0] = control_points_of(head.anatomy)
    return TrainingClip(
        np.stack([flatten_to_bgr(frame) for frame in frames]),
        in_square(np.array(control_points), square),
        kind,
    )


def synthetic_clips(seed: int, poses: int = 8) -> Iterator[TrainingClip]:
    """Yields clips of random styles without end, skipping any head that cannot be rigged."""
    for number in count():
        random = np.random.default_rng([seed, number])
        head, look = (
            random_head(random),
            random_look(random, str(random.choice(list(_LOOKS), p=list(_LOOKS.values())))),
        )
        if (head["lower_tooth"] - head["upper_tooth"])[2 * STEP, 1] > _MAX_JAW_OPENING:
            continue
        painting = paint_smoothly(head, look, _GRID, random)
        keypoints = head.keypoints().moved(_GRID.place)
        kind = TrainingClipKind.SYNTHETIC_SCAN if look.kind == "scan" else TrainingClipKind.DRAWING
        try:
            style = Style.from_layers(LayerStack.of(split_layers(painting)), keypoints, "left")
            yield animate_style(style, poses, random, kind)
        except InputError:
            continue


@cache
def _phoneme_poses() -> Points:
    clips = [built_in_clip(symbol) for symbol in (*symbols(AMERICAN), *"ptkmnlfθɑ", "rest", "rest")]
    clips += [built_in_clip("ɹ", variants=["retroflex"]), built_in_clip("l", variants=["dark"])]
    return np.array([key.pose.vector() for clip in clips for key in clip.keys])


def _random_pose(random: Generator) -> Pose:
    """Returns a phoneme's pose, or a blend of two."""
    first, second = random.choice(_phoneme_poses(), 2)
    return Pose.from_vector(first + max(0, random.uniform(-0.5, 0.5)) * (second - first))
