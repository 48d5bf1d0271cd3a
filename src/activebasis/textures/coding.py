"""Ways to write vectors (n, d) with a dictionary's atoms (size, d), as sparse codes (n, size)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from activebasis.kernels.shrinking import lasso_codes

# Scores are made and searched in blocks that stay in the processor's cache.
BLOCK_SCORES = 100_000
MAX_LASSO_STEPS = 1000


def nearest_atoms(vectors: NDArray, atoms: NDArray, count: int = 1) -> tuple[NDArray, NDArray]:
    """The `count` nearest atoms (n, count), nearest first, and x.d - |d|^2 / 2 for each."""
    lifted_atoms = np.vstack([atoms.T, -0.5 * np.einsum("kd,kd->k", atoms, atoms)])
    lifted = np.ones((len(vectors), len(lifted_atoms)), atoms.dtype)
    lifted[:, :-1] = vectors
    words = np.empty((len(vectors), count), np.int32)
    closeness = np.empty(words.shape, atoms.dtype)
    for block in _blocks(len(vectors), len(atoms)):
        scores = lifted[block] @ lifted_atoms
        row_starts = np.arange(0, scores.size, len(atoms))
        for rank in range(count):
            words[block, rank] = best = scores.argmax(axis=1)
            best += row_starts
            closeness[block, rank] = scores.ravel()[best]
            scores.ravel()[best] = -np.inf
    return words, closeness


def sparse_codes(words: NDArray, weights: NDArray, size: int) -> csr_array:
    """Codes (n, size) from the atoms that each vector uses (n, count) and their weights."""
    starts = np.arange(0, words.size + 1, words.shape[1], dtype=np.int32)
    return csr_array((weights.ravel(), words.ravel(), starts), shape=(len(words), size))


def quantise(vectors: NDArray, atoms: NDArray, neighbours: int, variance: float) -> csr_array:
    """Share a weight of 1 among the nearest atoms, as exp(-distance^2 / (2 variance))."""
    words, closeness = nearest_atoms(vectors, atoms, min(neighbours, len(atoms)))
    weights = np.exp((closeness - closeness[:, :1]) / np.float32(variance))
    return sparse_codes(words, weights / np.einsum("nk->n", weights)[:, None], len(atoms))


def matching_pursuit(vectors: NDArray, atoms: NDArray, n_atoms: int) -> csr_array:
    """Subtract the unit atom most correlated with what is left, of either sign, `n_atoms` times."""
    words = np.empty((len(vectors), n_atoms), np.int32)
    weights = np.empty(words.shape, atoms.dtype)
    for block in _blocks(len(vectors), len(atoms)):
        residuals = vectors[block].copy()
        for rank in range(n_atoms):
            scores = residuals @ atoms.T
            words[block, rank] = np.abs(scores, out=scores).argmax(axis=1)
            chosen = atoms[words[block, rank]]
            weights[block, rank] = np.einsum("nd,nd->n", residuals, chosen)
            residuals -= weights[block, rank, None] * chosen
    codes = sparse_codes(words, weights, len(atoms))
    codes.sum_duplicates()  # an atom can be chosen again
    return codes


def lasso(vectors: NDArray, atoms: NDArray, penalty: float, tolerance: float) -> csr_array:
    """Minimise |x - z D|^2 / 2 + penalty |z|_1 over z, for unit atoms."""
    codes = lasso_codes(vectors @ atoms.T, atoms @ atoms.T, penalty, tolerance, MAX_LASSO_STEPS)
    used = np.flatnonzero(codes != 0)  # several times faster than SciPy's conversion
    starts = np.searchsorted(used, np.arange(0, codes.size + 1, len(atoms)))
    return csr_array((codes.ravel()[used], used % len(atoms), starts), shape=codes.shape)


def _blocks(n_vectors: int, n_atoms: int) -> list[slice]:
    step = max(256, BLOCK_SCORES // n_atoms)
    return [slice(start, start + step) for start in range(0, n_vectors, step)]
