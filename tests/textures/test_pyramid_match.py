from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from activebasis.textures import LocalFeatures, MatchPyramid, pyramid_match, similarities


def test_a_worked_example():
    x, y = [[0.5], [2.5], [4.5]], [[0.2], [3.5], [7.5], [20.0]]
    # Side 1 matches 0.5 with 0.2. Side 2 adds 2.5 with 3.5. Side 4 adds 4.5 with 7.5.
    earned = 1 + 1 / 2 + 1 / 4
    assert_allclose(pyramid_match([x], [y], levels=3), [[earned / np.sqrt(3 * 4)]])


def test_new_matches_earn_by_their_level_in_many_dimensions(rng):
    x, y = rng.normal(size=(60, 4)), rng.normal(size=(45, 4))
    matches = []
    for side in 2 ** np.arange(4):
        left, right = (Counter(map(tuple, points // side)) for points in (x, y))
        matches.append((left & right).total())
    assert 0 < matches[0] < matches[1] < matches[2]
    expected = np.diff(matches, prepend=0) @ 0.5 ** np.arange(4) / np.sqrt(60 * 45)
    assert_allclose(pyramid_match([x / 2], [y / 2], finest=0.5), [[expected]])


def test_it_is_normalised_positive_semi_definite_and_zero_for_an_empty_set(rng):
    gram = pyramid_match([rng.normal(size=(n, 3)) for n in range(25)])
    assert_allclose(gram.diagonal()[1:], 1)
    assert not gram[0].any()
    assert np.linalg.eigvalsh(gram).min() > -1e-9


def test_positions_can_keep_equal_vectors_apart():
    sets = [LocalFeatures(np.ones((1, 2)), np.full((1, 2), place)) for place in (0.1, 0.9)]
    for weight, expected in [(None, 1), (2, 0.5), (8, 0)]:
        rows = MatchPyramid(2, position_weight=weight).transform(sets)
        assert similarities.normalised_intersection(rows)[0, 1] == expected


def test_misuse_is_refused():
    with pytest.raises(ValueError, match="same dimensions"):
        pyramid_match([np.eye(2)], [np.eye(3)])
    with pytest.raises(ValueError, match="pyramid-match"):
        similarities.linear(MatchPyramid().transform([np.eye(2)]))
