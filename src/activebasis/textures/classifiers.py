"""Ready-made classifiers for the features of `recipes`."""

from sklearn.pipeline import Pipeline

from activebasis.textures.maps import HomogeneousMap
from activebasis.textures.neighbours import NearestNeighbour
from activebasis.textures.svm import KernelSVM


def kernel_svm(*, random_state: int | None = 0, kernel: str = "chi-squared") -> KernelSVM:
    """An SVM: "linear", "intersection", "bhattacharyya", "chi-squared" or "pyramid-match"."""
    return KernelSVM(kernel, random_state=random_state)


def mapped_svm(
    *, random_state: int | None = 0, kernel: str = "chi-squared", order: int = 2
) -> Pipeline:
    """A linear SVM on the explicit map of "intersection", "bhattacharyya" or "chi-squared"."""
    svm = KernelSVM("linear", random_state=random_state)
    return Pipeline([("map", HomogeneousMap(kernel, order=order)), ("svm", svm)])


def nearest_neighbour(
    *, random_state: int | None = 0, distance: str = "chi-squared", order: float = 3
) -> NearestNeighbour:
    """By "l1", "l2", "minkowski", "chi-squared", "kl" or "earth-movers". It ignores the seed."""
    return NearestNeighbour(distance, order=order)
