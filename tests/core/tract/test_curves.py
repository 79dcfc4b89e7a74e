import numpy as np

from core.tract.curves import distances, nearest, resample, stacked


def test_the_nearest_points_of_a_stack_are_those_of_each_curve_even_with_a_repeated_point():
    random = np.random.default_rng(0)
    curves = [random.normal(0, 9, (count, 2)).repeat(2, axis=0)[1:] for count in (2, 7, 4)]
    points = random.normal(0, 12, (3, 50, 2))
    found = np.linalg.norm(nearest(points, stacked(curves))[0] - points, axis=-1)
    for apart, own, curve in zip(found, points, curves, strict=True):
        searched = np.linalg.norm(own[:, None] - resample(curve, 4000), axis=-1).min(axis=1)
        assert np.allclose(apart, searched, atol=0.05)
        assert np.allclose(apart, distances(own, curve), atol=1e-6)
