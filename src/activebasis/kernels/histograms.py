"""Additive kernels between histograms. Empty bins add nothing, and are skipped."""

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import kernel

# A tile of this many bins of this many histograms stays in the processor's cache.
TILE_BINS = 256
TILE_HISTOGRAMS = 256


@kernel
def additive_gram(x: NDArray, y: NDArray, harmonic: bool, symmetric: bool) -> NDArray:
    """Sum 2ab / (a + b) if `harmonic`, else min(a, b), over the bins of each pair of rows.

    If `symmetric`, y is x and only the upper triangle is complete.
    """
    gram = np.zeros((len(x), len(y)))
    filled = np.empty(TILE_BINS + 1, np.int64)
    for first in range(0, len(y), TILE_HISTOGRAMS):
        last = min(first + TILE_HISTOGRAMS, len(y))
        sums = np.empty(last - first, x.dtype)
        for start in range(0, x.shape[1], TILE_BINS):
            tile = y[first:last, start : start + TILE_BINS].T.copy()
            for i in range(last if symmetric else len(x)):
                row, count = x[i, start : start + TILE_BINS], 0
                for j in range(len(row)):  # without a branch, which would be mispredicted
                    filled[count] = j
                    count += row[j] > 0
                sums[:] = 0
                for j in filled[:count]:
                    a, others = row[j], tile[j]
                    if harmonic:
                        for k in range(len(sums)):
                            sums[k] += (a + a) * others[k] / (a + others[k])
                    else:
                        for k in range(len(sums)):
                            sums[k] += min(a, others[k])
                out = gram[i, first:last]
                for k in range(len(sums)):
                    out[k] += sums[k]
    return gram


@kernel
def sparse_intersections(x: tuple, y: tuple, n_y: int) -> NDArray:
    """Sum min(a, b) for each pair. Both are (values, indices, starts): x by row, y by column."""
    x_values, x_bins, x_starts = x
    y_values, y_rows, y_starts = y
    gram = np.zeros((len(x_starts) - 1, n_y))
    for i in range(len(gram)):
        out = gram[i]
        for entry in range(x_starts[i], x_starts[i + 1]):
            a, column = x_values[entry], x_bins[entry]
            start, stop = y_starts[column], y_starts[column + 1]
            rows, values = y_rows[start:stop], y_values[start:stop]
            for k in range(len(rows)):
                out[np.uint64(rows[k])] += min(a, values[k])
    return gram
