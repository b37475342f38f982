"""Laying one picture over another."""

import numpy as np

Window = tuple[slice, slice]


def overlap(
    base_shape: tuple[int, ...], top_shape: tuple[int, ...], corner_px: tuple[int, int]
) -> tuple[Window, Window]:
    """The shared pixels, as indices into the base and into a top picture whose corner is at `(x, y)`."""
    start = np.array(corner_px[::-1])
    first = start.clip(0, base_shape[:2])
    last = (start + top_shape[:2]).clip(0, base_shape[:2])
    top_first = (first - start).clip(0)
    top_last = top_first + last - first
    return (
        (slice(first[0], last[0]), slice(first[1], last[1])),
        (slice(top_first[0], top_last[0]), slice(top_first[1], top_last[1])),
    )


def lay_over(image: np.ndarray, premultiplied: np.ndarray, corner_px: tuple[int, int]) -> tuple[Window, np.ndarray]:
    """Blend a BGRA picture into `image`. Returns the window changed, and which pixels of it are now covered."""
    window, part = overlap(image.shape, premultiplied.shape, corner_px)
    top = premultiplied[part].astype(np.float32)
    image[window] = (image[window] * (1 - top[..., 3:] / 255) + top[..., :3]).clip(0, 255)
    return window, top[..., 3] > 127
