"""Vedaldi and Zisserman's explicit maps, whose inner products approximate additive kernels."""

import math

import numpy as np
from numpy.typing import NDArray
from sklearn.kernel_approximation import AdditiveChi2Sampler

from activebasis.textures.checks import Matrix, as_dense, as_histograms, check_choice, check_counts
from activebasis.textures.sets import Stateless


class HomogeneousMap(Stateless):
    """Maps each bin to 2 `order` + 1 features, by sampling the kernel's spectrum.

    The Bhattacharyya kernel's map is the square root: exact, and one feature a bin.
    """

    def __init__(self, kernel: str = "chi-squared", *, order: int = 2) -> None:
        self.kernel = kernel
        self.order = order

    def transform(self, histograms: Matrix) -> NDArray:
        check_choice("kernel", self.kernel, ("intersection", "bhattacharyya", "chi-squared"))
        check_counts(order=self.order)
        histograms = as_dense(as_histograms(histograms))
        if self.kernel == "bhattacharyya":
            return np.sqrt(histograms)
        if self.kernel == "intersection":
            return _intersection_map(histograms, self.order)
        interval = 2 * math.pi / (8.8 * math.sqrt(self.order + 4.44) - 12.6)  # as in VLFeat
        sampler = AdditiveChi2Sampler(sample_steps=self.order + 1, sample_interval=interval)
        return sampler.fit_transform(histograms)


def _intersection_map(histograms: NDArray, order: int) -> NDArray:
    """min(a, b) = sqrt(a b) exp(-|t| / 2) with t = log(a / b): expand that as a Fourier series."""
    period = 2.0 * math.log(order + 0.99) + 7.0
    harmonics = np.arange(order + 1)
    frequencies = 2 * math.pi * harmonics / period
    spectrum = (1 - (-1.0) ** harmonics * math.exp(-period / 4)) / (0.25 + frequencies**2)
    spectrum[1:] *= 2
    spectrum /= spectrum.sum()  # makes K(x, x) exact
    logs = np.log(np.where(histograms > 0, histograms, 1))
    features = [np.sqrt(histograms * float(spectrum[0]))]
    for frequency, weight in zip(frequencies[1:].tolist(), spectrum[1:].tolist(), strict=True):
        amplitude = np.sqrt(histograms * weight)
        features += [amplitude * np.cos(frequency * logs), amplitude * np.sin(frequency * logs)]
    return np.hstack(features)
