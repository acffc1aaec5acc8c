import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from samekind.shapes.raster import rasterise


def pixel_by_pixel(corners, greys, size):
    inverse_depth, pixels = np.zeros((size, size)), np.zeros((size, size))
    for triangle, grey in zip(corners.astype(float), greys, strict=True):
        to_barycentric = np.linalg.inv(np.vstack([triangle[:, :2].T, np.ones(3)]))
        for row, column in np.ndindex(size, size):
            weights = to_barycentric @ (column + 0.5, row + 0.5, 1)
            if weights.min() >= 0 and weights @ triangle[:, 2] > inverse_depth[row, column]:
                inverse_depth[row, column], pixels[row, column] = weights @ triangle[:, 2], grey
    return inverse_depth, pixels


@given(seed=st.integers(0, 999), count=st.integers(1, 6))
def test_each_pixel_shows_the_nearest_triangle_over_its_centre(seed, count):
    random = np.random.default_rng(seed)
    corners = random.uniform([-6, -6, 0.1], [22, 22, 0.9], (count, 3, 3)).astype(np.float32)
    greys = random.integers(1, 256, count, dtype=np.uint8)
    inverse_depth, pixels = rasterise([(corners[:2], greys[:2]), (corners[2:], greys[2:])], 16)
    expected_depth, expected = pixel_by_pixel(corners, greys, 16)
    np.testing.assert_allclose(inverse_depth, expected_depth, atol=1e-4)
    np.testing.assert_array_equal(pixels, expected)


def test_a_shared_edge_through_the_pixels_centres_leaves_no_crack():
    square = np.float32([[0, 0, 0.5], [8, 0, 0.5], [8, 8, 0.5], [0, 8, 0.5]])
    assert rasterise([(square[[[0, 1, 2], [0, 2, 3]]], np.uint8([9, 9]))], 8)[1].all()


def test_many_triangles_that_each_fill_the_picture_need_little_memory():
    corners = np.tile(np.float32([[-1, -1, 0.5], [500, -1, 0.5], [-1, 500, 0.5]]), (500, 1, 1))
    tracemalloc.start()
    rasterise([(corners, np.ones(500, np.uint8))], 200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500 * 200 * 200 * 2
