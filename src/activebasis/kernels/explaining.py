"""The two finer ways for a placement to inhibit others (section 4.2), over a list of candidates.

A candidate has `lengths[c]` deformed `elements[c]` (row, col, orientation) on level `levels[c]`.
`pixels[level]` is that level's pixel size, which carries positions from one level to another.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import inlined, kernel


@inlined
def _carried(element: NDArray, source: NDArray, target: NDArray) -> tuple[int, int]:
    row = np.floor((element[0] + 0.5) * source[0] / target[0])
    return int(row), int(np.floor((element[1] + 0.5) * source[1] / target[1]))


@kernel
def uncorrelated(
    elements: NDArray,
    lengths: NDArray,
    levels: NDArray,
    pixels: NDArray,
    table: NDArray,
    tolerance: float,
) -> NDArray:
    """Keep, in order, the candidates whose correlation with each one kept is within `tolerance`.

    That of two templates is the sum of their elements' `table[k, j, row, col]`, over the
    geometric mean of their lengths.
    """
    reach = table.shape[2] // 2
    is_open = np.ones(len(elements), np.bool_)
    for best in range(len(elements)):
        if not is_open[best]:
            continue
        own, frame = elements[best, : lengths[best]], pixels[levels[best]]
        top, bottom = own[:, 0].min() - reach, own[:, 0].max() + reach
        left, right = own[:, 1].min() - reach, own[:, 1].max() + reach
        for other in range(best + 1, len(elements)):
            total = 0.0
            for n in range(lengths[other] if is_open[other] else 0):
                row, col = _carried(elements[other, n], pixels[levels[other]], frame)
                if top <= row <= bottom and left <= col <= right:
                    for m in range(len(own)):
                        r, c = row - own[m, 0] + reach, col - own[m, 1] + reach
                        if 0 <= r <= 2 * reach and 0 <= c <= 2 * reach:
                            total += table[own[m, 2], elements[other, n, 2], r, c]
            if total > tolerance * np.sqrt(lengths[best] * lengths[other]):
                is_open[other] = False
    return np.flatnonzero(is_open)


@inlined
def _project(plane: NDArray, row: int, col: int, pair: NDArray) -> complex:
    """The plane has a margin of the pair's radius. A centre outside the image projects to 0."""
    side, total = len(pair), 0j
    if 0 <= row <= plane.shape[0] - side and 0 <= col <= plane.shape[1] - side:
        for r in range(side):
            line, taps = plane[row + r, col:], pair[r]
            real = imag = 0.0
            for c in range(side):
                real += line[c] * taps[c].real
                imag += line[c] * taps[c].imag
            total += complex(real, imag)
    return total


@inlined
def _explain(plane: NDArray, row: int, col: int, pair: NDArray) -> None:
    coefficient = _project(plane, row, col, pair)
    for r in range(len(pair) if coefficient else 0):
        line, taps = plane[row + r, col:], pair[r]
        for c in range(len(pair)):
            line[c] -= coefficient.real * taps[c].real + coefficient.imag * taps[c].imag


@kernel
def residual_pursuit(
    elements: NDArray,
    lengths: NDArray,
    levels: NDArray,
    pixels: NDArray,
    residuals: NDArray,
    bank: NDArray,
    gains: NDArray,
    lambdas: NDArray,
    biases: NDArray,
    scores: NDArray,
    saturation: float,
    cost: float,
    threshold: float,
) -> NDArray:
    """Choose candidates by their scores on `residuals[level]`, and take each one's wavelets off.

    An element's normalised response is its energy times `gains[c, n]`. A score is computed again
    when it leads, and never rises; `scores` ends with those at which candidates were chosen.
    """
    queue = [(-scores[candidate], candidate, 0) for candidate in range(len(scores))]
    heapq.heapify(queue)
    chosen = [0][:0]
    while queue and -queue[0][0] > threshold:
        _, candidate, scored_at = heapq.heappop(queue)
        own, level = elements[candidate, : lengths[candidate]], levels[candidate]
        if scored_at == len(chosen):
            chosen.append(candidate)
            for target in range(len(residuals)):
                for element in own:
                    row, col = _carried(element, pixels[level], pixels[target])
                    _explain(residuals[target], row, col, bank[element[2]])
            continue
        score = biases[candidate]
        for n in range(len(own)):
            value = _project(residuals[level], own[n, 0], own[n, 1], bank[own[n, 2]])
            response = (value.real**2 + value.imag**2) * gains[candidate, n]
            score += lambdas[candidate, n] * max(
                saturation * np.tanh(response / saturation) - cost, 0
            )
        scores[candidate] = min(score, scores[candidate])
        heapq.heappush(queue, (-scores[candidate], candidate, len(chosen)))
    return np.array(chosen)
