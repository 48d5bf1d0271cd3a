"""From Gabor energy to amplitudes, and their weighted means over a grid of overlapping cells."""

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import kernel


@kernel
def merged_amplitudes(energy: NDArray, rows: int, cols: int) -> NDArray:
    """Root of `energy[:, :rows, :cols]`, each even orientation mixed 1:2:1 with its neighbours."""
    out = np.empty((len(energy) // 2, rows, cols), np.float32)
    for k in range(len(out)):
        for row in range(rows):
            before, own = energy[2 * k - 1, row], energy[2 * k, row]
            after, target = energy[2 * k + 1, row], out[k, row]
            for col in range(cols):
                total = before[col] + own[col] + own[col] + after[col]
                target[col] = np.sqrt(np.float32(0.25) * total)
    return out


@kernel
def _tents(length: int, n_cells: int) -> tuple[NDArray, NDArray]:
    """Each cell's first pixel, and its weights from there on, which sum to 1."""
    side = length / n_cells
    reach = max(side, 1.0)
    span = min(int(np.ceil(2 * reach)), length)
    starts = np.empty(n_cells, np.int64)
    weights = np.empty((n_cells, span), np.float32)
    for cell in range(n_cells):
        centre = (cell + 0.5) * side - 0.5
        starts[cell] = min(max(int(np.floor(centre - reach)) + 1, 0), length - span)
        for n in range(span):
            weights[cell, n] = max(reach - abs(starts[cell] + n - centre), 0)
        weights[cell] /= weights[cell].sum()
    return starts, weights


@kernel
def pool_cells(planes: NDArray, n_rows: int, n_cols: int) -> NDArray:
    """(planes, n_rows, n_cols): means under tents that fall to 0 at the next cell's centre."""
    n_planes, rows, cols = planes.shape
    tops, down = _tents(rows, n_rows)
    lefts, across = _tents(cols, n_cols)
    out = np.empty((n_planes, n_rows, n_cols), np.float32)
    line = np.empty(cols, np.float32)
    for k in range(n_planes):
        for row in range(n_rows):
            line[:] = 0
            for n in range(down.shape[1]):
                source, weight = planes[k, tops[row] + n], down[row, n]
                for col in range(cols):
                    line[col] += weight * source[col]
            for col in range(n_cols):
                total, left = np.float32(0), np.uint64(lefts[col])
                for n in range(across.shape[1]):
                    total += across[col, n] * line[left + np.uint64(n)]
                out[k, row, col] = total
    return out
