"""Texton maps, and segmenting an image by the textons around each pixel."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter
from sklearn.pipeline import Pipeline, make_pipeline

from activebasis.images import Source, load_grey
from activebasis.textures.checks import check_counts, check_positive
from activebasis.textures.descriptors import FilterResponses
from activebasis.textures.dictionaries import KMeansDictionary
from activebasis.textures.filtering import FilterBank


def word_map(coder: Pipeline, image: Source) -> NDArray:
    """The strongest word at each grid point (rows, cols), by a fitted descriptor and dictionary."""
    codes = coder.transform([image])[0]
    rows, cols = (len(np.unique(axis)) for axis in codes.positions.T)
    if not 0 < rows * cols == len(codes.positions):
        raise ValueError("a word map needs descriptors that lie on one grid")
    return abs(codes.vectors).argmax(axis=1).reshape(rows, cols)


def segment(
    image: Source,
    n_segments: int = 2,
    *,
    bank: str | FilterBank = "mr8",
    size: int = 24,
    window: float = 16.0,
    random_state: int | None = 0,
) -> NDArray:
    """Label each pixel by k-means on the histogram of the image's own `size` textons around it.

    `window` is the standard deviation, in pixels, of the Gaussian that weighs the neighbourhood.
    """
    check_counts(n_segments=n_segments)
    check_positive(window=window)
    grey = load_grey(image)
    dictionary = KMeansDictionary(size, random_state=random_state)
    textons = word_map(make_pipeline(FilterResponses(bank, stride=1), dictionary).fit([grey]), grey)
    histograms = gaussian_filter(np.eye(size, dtype=np.float32)[textons], window, axes=(0, 1))
    roots = np.sqrt(histograms).reshape(-1, size)  # k-means on these uses the Hellinger distance
    segments = KMeansDictionary(n_segments, n_iter=50, random_state=random_state).fit([roots])
    return segments.encode(roots).vectors.indices.reshape(grey.shape)
