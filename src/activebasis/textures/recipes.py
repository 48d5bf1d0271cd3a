"""Ready-made pipelines from images to features. The first step of each is stateless."""

from sklearn.pipeline import Pipeline

from activebasis.textures.dictionaries import KMeansDictionary
from activebasis.textures.keypoints import KeypointSift
from activebasis.textures.pooling import Pooling


def sift(*, random_state: int | None = 0, n_jobs: int | None = 1, size: int = 500) -> Pipeline:
    """The paper's baseline: SIFT at keypoints, k-means, a normalised histogram."""
    dictionary = KMeansDictionary(
        size, n_samples=40_000, n_iter=15, random_state=random_state, n_jobs=n_jobs
    )
    return Pipeline(
        [
            ("descriptor", KeypointSift(n_jobs=n_jobs)),
            ("dictionary", dictionary),
            ("pooling", Pooling(n_jobs=n_jobs)),
        ]
    )
