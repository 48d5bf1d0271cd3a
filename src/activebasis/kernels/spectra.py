"""Filtering in the frequency domain."""

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import kernel


@kernel
def folded_products(image: NDArray, filters: NDArray, stride: int) -> NDArray:
    """Multiply a spectrum (h, w) by each of (n, h, w) and alias it to (n, h / stride, w / stride).

    Its inverse transform is every `stride`-th pixel of the filtered image, times stride^2.
    """
    height, width = image.shape[0] // stride, image.shape[1] // stride
    folded = np.zeros((len(filters), height, width), np.complex64)
    for k in range(len(filters)):
        for row in range(image.shape[0]):
            out = folded[k, row % height]
            for start in range(0, image.shape[1], width):
                left, right = image[row, start:], filters[k, row, start:]
                for col in range(width):
                    out[col] += left[col] * right[col]
    return folded
