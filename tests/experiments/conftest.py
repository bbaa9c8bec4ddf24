import numpy as np
import pytest

from qtpsvm.data.dataset import Dataset


@pytest.fixture
def make_data():
    """Two overlapping clouds, with that many rows in each class."""

    def make(negatives=60, positives=40, name="mine.csv", columns=3):
        y = np.repeat(["no", "yes"], [negatives, positives])
        X = np.random.default_rng(1).normal(size=(len(y), columns)) + (y == "yes")[:, None]
        return Dataset(name, X, y, [f"x{i}" for i in range(columns)])

    return make
