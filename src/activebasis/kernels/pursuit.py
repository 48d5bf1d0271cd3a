"""Shared matching pursuit with saturation and hard inhibition (section 3.4), and its patches.

Patches lie one after another in a flat buffer, with `SLACK` spare values for vectors to overshoot.
"""

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import inlined, kernel
from activebasis.kernels.lanes import full, largest, load, maximum, store

RUN, WIDTH, SLACK = 8, 32, 64
BATCH = 10  # a tuple's length is part of its type, so it is always this


@inlined
def _crop(
    responses: NDArray, row: int, col: int, runs: NDArray, planes: NDArray, buffer: NDArray
) -> None:
    """Start `buffer` with a patch whose plane `k` comes from `responses[planes[k]]`.

    A plane is made of `runs` (n, 3) in order: the offset of each from (row, col), and its length
    along the row, at most `RUN`. Outside counts as 0.
    """
    _, rows, cols = responses.shape
    size = target = 0
    for run in range(len(runs)):
        size += runs[run, 2]
    for run in range(len(runs)):
        r, c, length = row + runs[run, 0], col + runs[run, 1], runs[run, 2]
        # Orientations go innermost, so that their cache misses overlap.
        if 0 <= r < rows and 0 <= c <= cols - RUN and target <= size - RUN:
            for k in range(len(planes)):
                store(
                    buffer,
                    k * size + target,
                    load(responses, (planes[k] * rows + r) * cols + c, RUN),
                )
        else:
            for n in range(length):
                is_inside = 0 <= r < rows and 0 <= c + n < cols
                for k in range(len(planes)):
                    buffer[k * size + target + n] = (
                        responses[planes[k], r, c + n] if is_inside else 0
                    )
        target += length


@kernel
def crop(
    levels: tuple[NDArray, ...],
    runs: tuple[NDArray, ...],
    planes: tuple[NDArray, ...],
    centres: NDArray,
    size: int,
    buffer: NDArray,
) -> None:
    """Start `buffer` with one patch of `size` values for each of up to `BATCH` `centres`.

    One call for each patch would spend more time passing the GIL between threads than cropping.
    """
    for n in range(len(centres)):
        _crop(levels[n], centres[n, 0], centres[n, 1], runs[n], planes[n], buffer[n * size :])


@inlined
def _pool_turns(
    buffer: NDArray,
    origin: int,
    plane: int,
    planes: NDArray,
    start: int,
    stop: int,
    turned: NDArray,
) -> None:
    """Refresh `start:stop` of one plane of a patch's maximum over neighbouring orientations."""
    for at in range(origin + start, origin + stop, WIDTH):
        at = min(at, origin + stop - WIDTH)
        best = load(buffer, at + planes[0], WIDTH)
        for n in range(1, len(planes)):
            best = maximum(best, load(buffer, at + planes[n], WIDTH))
        store(turned, at + plane, best)


@inlined
def _total_row(
    turned: NDArray, starts: NDArray, row: int, steps: NDArray, outside: NDArray, totals: NDArray
) -> float:
    """Sum one row of pooled responses over the patches; return the largest sum."""
    best = full(-np.inf, WIDTH)
    for col in range(0, len(totals), WIDTH):
        total = load(outside, col, WIDTH)
        for start in starts:
            at = start + row + col
            pooled = load(turned, at + steps[0], WIDTH)
            for n in range(1, len(steps)):
                pooled = maximum(pooled, load(turned, at + steps[n], WIDTH))
            total = total + pooled
        store(totals, col, total)
        best = maximum(best, total)
    return largest(best)


@inlined
def _best_move(
    patch: NDArray, row: int, col: int, shifts: NDArray, turns: NDArray
) -> tuple[int, int, int]:
    best = row, col, turns[0]
    for n in range(len(shifts)):
        for k in turns:
            r, c = row + shifts[n, 0], col + shifts[n, 1]
            if patch[k, r, c] > patch[best[2], best[0], best[1]]:
                best = r, c, k
    return best


@inlined
def _inhibit(patch: NDArray, row: int, col: int, spans: NDArray, changed: NDArray) -> None:
    """Zero the `spans` around (row, col), and widen each plane's `changed` range to cover them."""
    _, rows, cols = patch.shape
    for n in range(len(spans)):
        k, r = spans[n, 0], row + spans[n, 1]
        start, stop = max(col + spans[n, 2], 0), min(col + spans[n, 3], cols)
        if 0 <= r < rows and start < stop:
            patch[k, r, start:stop] = 0
            changed[k, 0] = min(changed[k, 0], r * cols + start)
            changed[k, 1] = max(changed[k, 1], r * cols + stop)


@kernel
def shared_pursuit(
    buffer: NDArray,
    shape: tuple[int, int, int, int],
    shifts: NDArray,
    turns: NDArray,
    spans: NDArray,
    n_elements: int,
) -> tuple[NDArray, NDArray]:
    """Select elements that all patches share; return their (row, col, orientation) and means.

    The patches have `shape` (patches, orientations, rows, cols), at least `WIDTH` pixels a plane,
    and are overwritten. An element of orientation `k` may move by `shifts[k]` and take the
    orientations `turns[k]`; it stays far enough inside for that. `spans[k]` lists the runs
    (orientation, row, first col, end col) that it inhibits. Ties go to the first candidate.

    Inhibition only lowers totals, so a stale row of totals is an upper bound, and is summed
    again only when it is the best.
    """
    n_patches, n_orientations, rows, cols = shape
    plane = rows * cols
    starts = np.arange(n_patches) * n_orientations * plane
    patches = buffer[: n_patches * n_orientations * plane].reshape(shape)
    turned, neighbours = np.empty_like(buffer), turns * plane
    turned[-SLACK:] = 0
    for n in range(n_patches):
        for k in range(n_orientations):
            _pool_turns(buffer, starts[n], k * plane, neighbours[k], 0, plane, turned)

    border = np.abs(shifts).max()
    height, width = rows - 2 * border, cols - 2 * border
    steps = (shifts[:, :, 0] + border) * cols + shifts[:, :, 1] + border
    outside = np.zeros(-(-width // WIDTH) * WIDTH, np.float32)
    outside[width:] = -np.inf
    totals = np.empty((n_orientations, height, len(outside)), np.float32)
    row_best = np.empty((n_orientations, height), np.float32)
    plane_best = np.empty(n_orientations, np.float32)
    summed_at = np.zeros((n_orientations, height), np.int64)
    for k in range(n_orientations):
        for row in range(height):
            at = k * plane + row * cols
            row_best[k, row] = _total_row(turned, starts, at, steps[k], outside, totals[k, row])
        plane_best[k] = row_best[k].max()

    elements = np.empty((n_elements, 3), np.int64)
    means = np.empty(n_elements)
    changed = np.empty((n_orientations, 2), np.int64)
    n_chosen = 0
    while n_chosen < n_elements:
        k = int(plane_best.argmax())
        row = int(row_best[k].argmax())
        if summed_at[k, row] < n_chosen:
            at = k * plane + row * cols
            row_best[k, row] = _total_row(turned, starts, at, steps[k], outside, totals[k, row])
            plane_best[k], summed_at[k, row] = row_best[k].max(), n_chosen
            continue
        means[n_chosen] = row_best[k, row] / n_patches
        row, col = row + border, int(totals[k, row].argmax()) + border
        elements[n_chosen, 0], elements[n_chosen, 1], elements[n_chosen, 2] = row, col, k
        n_chosen += 1
        for n in range(n_patches):
            moved_row, moved_col, moved_k = _best_move(patches[n], row, col, shifts[k], turns[k])
            changed[:, 0], changed[:, 1] = plane, 0
            _inhibit(patches[n], moved_row, moved_col, spans[moved_k], changed)
            for j in range(n_orientations):
                start, stop = plane, 0
                for source in turns[j]:
                    start, stop = min(start, changed[source, 0]), max(stop, changed[source, 1])
                _pool_turns(
                    buffer, starts[n], j * plane, neighbours[j], start, max(stop, WIDTH), turned
                )
    return elements, means
