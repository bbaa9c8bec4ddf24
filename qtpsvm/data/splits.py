"""Training and test parts, with every statistic fitted on the training part alone."""

import numpy as np
from numpy.random import Generator as Random

from qtpsvm.arrays import Floats, Ints


def split(y: Floats, rng: Random, test_share: float = 0.2) -> tuple[Ints, Ints]:
    """Row numbers of a random training and test part, each class divided in that proportion."""
    order = rng.permutation(len(y))
    is_test = np.zeros(len(y), dtype=bool)
    for label in (-1, 1):
        places = np.flatnonzero(y[order] == label)
        is_test[rng.permutation(places)[: round(test_share * len(places))]] = True
    return order[~is_test], order[is_test]


def standardise(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Both parts with missing cells set to the training mean, at the training part's scale.

    This is scikit-learn's SimpleImputer and StandardScaler without their cost per call, which
    would be most of the time of a small fit. A constant or empty column becomes zeros.
    """
    known = ~np.isnan(train)
    mean = np.where(known, train, 0.0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    train, test = train - mean, test - mean
    train[~known] = 0.0
    test[np.isnan(test)] = 0.0
    spread = np.sqrt(np.einsum("ij,ij->j", train, train) / max(len(train), 1))
    spread[spread <= 1e-12 * np.abs(mean)] = np.inf
    train /= spread
    test /= spread
    return train, test
