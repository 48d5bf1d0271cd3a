"""How good predictions are, in percent."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_curve


def accuracy(truth: NDArray, predicted: NDArray) -> float:
    return 100 * float(np.mean(truth == predicted))


def balanced_accuracy(truth: NDArray, predicted: NDArray) -> float:
    """The mean of the classes' accuracies."""
    return float(
        np.mean([accuracy(truth[truth == c], predicted[truth == c]) for c in np.unique(truth)])
    )


def equal_error_accuracy(is_positive: NDArray, scores: NDArray) -> float:
    """Accuracy at the point of the ROC curve where both classes are missed equally often."""
    false_alarms, hits, _ = roc_curve(is_positive, scores)
    return 100 * float(np.interp(1, false_alarms + hits, hits))
