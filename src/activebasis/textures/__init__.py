"""Classic texture and bag-of-words methods, as scikit-learn parts that compose.

images -> descriptor -> (whitening) -> dictionary -> pooling -> histograms -> classifier
"""

from activebasis.textures.approximations import SeparableBank, SteerableBank
from activebasis.textures.dense_sift import DenseSift
from activebasis.textures.descriptors import FilterResponses, Patches
from activebasis.textures.dictionaries import KMeansDictionary
from activebasis.textures.eigenfaces import Eigenfaces, Thumbnails
from activebasis.textures.filtering import FilterBank
from activebasis.textures.keypoints import KeypointSift
from activebasis.textures.maps import HomogeneousMap
from activebasis.textures.marginals import MarginalHistograms
from activebasis.textures.match_pyramid import MatchPyramid, pyramid_match
from activebasis.textures.neighbours import NearestNeighbour
from activebasis.textures.pooling import Pooling
from activebasis.textures.sets import LocalFeatures
from activebasis.textures.sparse_dictionaries import LassoDictionary, PursuitDictionary
from activebasis.textures.svm import KernelSVM
from activebasis.textures.whitening import Whitening

__all__ = [
    "DenseSift",
    "Eigenfaces",
    "FilterBank",
    "FilterResponses",
    "HomogeneousMap",
    "KMeansDictionary",
    "KernelSVM",
    "KeypointSift",
    "LassoDictionary",
    "LocalFeatures",
    "MarginalHistograms",
    "MatchPyramid",
    "NearestNeighbour",
    "Patches",
    "Pooling",
    "PursuitDictionary",
    "SeparableBank",
    "SteerableBank",
    "Thumbnails",
    "Whitening",
    "pyramid_match",
]
