import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from crowdlab.preprocessing.enhancement import adaptive_median, equalise


def by_the_book(plane, row, column, max_window):
    for reach in range(1, max_window // 2 + 1):
        window = np.pad(plane, reach, mode="edge")[row : row + 2 * reach + 1, column : column + 2 * reach + 1]
        if window.min() < np.median(window) < window.max():
            return plane[row, column] if window.min() < plane[row, column] < window.max() else np.median(window)
    return np.median(window)


@given(arrays(np.uint8, (7, 8, 3), elements=st.sampled_from([0, 0, 90, 100, 110, 255])), st.sampled_from([3, 5, 7]))
def test_adaptive_median_equals_the_pixel_by_pixel_algorithm(image, max_window):
    expected = [
        by_the_book(image[..., colour], row, column, max_window) for row, column, colour in np.ndindex(image.shape)
    ]
    assert adaptive_median(image, max_window_px=max_window).ravel().tolist() == expected


def test_impulse_noise_goes_and_an_edge_stays():
    clean = np.repeat(np.uint8([[[60] * 3, [180] * 3]]), 20, axis=1).repeat(40, axis=0)
    noisy = np.where(np.random.default_rng(0).random(clean.shape) < 0.1, np.uint8(255), clean)
    assert (adaptive_median(noisy) != clean).mean() < 0.01


def test_equalisation_is_equation_1():
    grey = np.uint8([[10, 10, 20, 30]])[..., None].repeat(3, axis=2)
    assert equalise(grey)[0].tolist() == [[level] * 3 for level in (128, 128, 191, 255)]
