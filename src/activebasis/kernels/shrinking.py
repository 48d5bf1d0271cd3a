"""The lasso for many small problems that share a dictionary."""

import numpy as np
from numpy.typing import NDArray

from activebasis.kernels.jit import kernel


@kernel
def lasso_codes(
    correlations: NDArray, gram: NDArray, penalty: float, tolerance: float, max_steps: int
) -> NDArray:
    """Minimise |x - z D|^2 / 2 + penalty |z|_1 for each x, by greedy coordinate descent.

    Takes x D^T (n, size), which it overwrites, and D D^T for atoms of norm 1 or 0. Each step moves
    the coefficient that is furthest from its own optimum, until none is `tolerance` away.
    """
    codes = np.zeros_like(correlations)
    bound = np.float32(penalty)
    gaps = np.empty(len(gram), np.float32)
    # Positive floats are ordered like their bits, and an integer maximum vectorises.
    ranks = gaps.view(np.int32)
    for i in range(len(codes)):
        code, targets = codes[i], correlations[i]
        moved, change = 0, np.float32(0)
        for _ in range(max_steps):
            overlaps = gram[moved]
            targets[moved] += change * overlaps[moved]  # an atom's target ignores its own share
            for k in range(len(code)):
                target = targets[k] - change * overlaps[k]
                targets[k] = target
                gaps[k] = abs(target - min(max(target, -bound), bound) - code[k])
            top = np.int32(0)
            for k in range(len(code)):
                top = max(top, ranks[k])
            first = np.int32(len(code))
            for k in range(len(code)):
                first = min(first, np.int32(k) if ranks[k] == top else np.int32(len(code)))
            moved = int(first)
            if gaps[moved] <= tolerance:
                break
            best = targets[moved] - min(max(targets[moved], -bound), bound)
            change, code[moved] = best - code[moved], best
    return codes
