"""Dense SIFT: histograms of gradient orientations on a grid."""

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import inlined, kernel

ORIENTATIONS = 8
CELLS = 4
CLIP = 0.2


@kernel
def orientation_planes(magnitude: NDArray, angle: NDArray) -> NDArray:
    """Share each gradient between its two nearest orientations: (rows, cols, ORIENTATIONS)."""
    planes = np.zeros((*magnitude.shape, ORIENTATIONS), np.float32)
    for row in range(magnitude.shape[0]):
        for col in range(magnitude.shape[1]):
            position = angle[row, col] * np.float32(ORIENTATIONS / (2 * np.pi))
            below = int(position)
            share = magnitude[row, col] * (position - np.float32(below))
            planes[row, col, below % ORIENTATIONS] = magnitude[row, col] - share
            planes[row, col, (below + 1) % ORIENTATIONS] = share
    return planes


@kernel
def triangular_means(lines: NDArray, centres: NDArray, width: int) -> NDArray:
    """Sum the rows of (n, m) around each centre, weighted by (1 - distance / width) / width."""
    means = np.zeros((len(centres), lines.shape[1]), np.float32)
    for i, centre in enumerate(centres):
        out = means[i]
        for row in range(max(0, centre - width + 1), min(len(lines), centre + width)):
            line, weight = lines[row], np.float32((width - abs(row - centre)) / width**2)
            for j in range(len(out)):
                out[j] += weight * line[j]
    return means


@inlined
def _total(values: NDArray, scratch: NDArray) -> np.float32:
    """The sum of 128 values, as 16 running sums so that it vectorises in a fixed order."""
    for j in range(16):
        partial = np.float32(0)
        for i in range(8):
            partial += values[16 * i + j]
        scratch[j] = partial
    for j in range(4):
        scratch[j] = (scratch[j] + scratch[j + 4]) + (scratch[j + 8] + scratch[j + 12])
    return (scratch[0] + scratch[1]) + (scratch[2] + scratch[3])


@kernel
def root_sift(cells: NDArray, rows: NDArray, cols: NDArray, min_norm: float) -> NDArray:
    """Join cells (cols, rows, ORIENTATIONS) into descriptors (len(rows) * len(cols), 128).

    `rows` and `cols` (n, CELLS) index each descriptor's cells. A descriptor is clipped at CLIP of
    its norm, scaled to sum 1 and square-rooted; it is zero if that norm is not above `min_norm`.
    """
    length = CELLS * CELLS * ORIENTATIONS
    descriptors = np.zeros((len(rows) * len(cols), length), np.float32)
    joined, squares = np.empty(length, np.float32), np.empty(length, np.float32)
    scratch = np.empty(16, np.float32)
    for i in range(len(rows)):
        for j in range(len(cols)):
            for a in range(CELLS):
                for b in range(CELLS):
                    cell = cells[cols[j, b], rows[i, a]]
                    for k in range(ORIENTATIONS):
                        joined[(a * CELLS + b) * ORIENTATIONS + k] = cell[k]
            for k in range(length):
                squares[k] = joined[k] * joined[k]
            norm = np.sqrt(_total(squares, scratch))
            if norm > min_norm:
                ceiling = np.float32(CLIP) * norm
                for k in range(length):
                    joined[k] = min(joined[k], ceiling)
                scale = np.float32(1) / _total(joined, scratch)
                out = descriptors[i * len(cols) + j]
                for k in range(length):
                    out[k] = np.sqrt(joined[k] * scale)
    return descriptors
