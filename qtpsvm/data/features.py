"""Curved boundaries: the same linear model on scikit-learn's feature maps of the two inputs."""

from collections.abc import Callable
from typing import NamedTuple

from qtpsvm.arrays import Floats

FeatureMap = Callable[[Floats], Floats]

LANDMARKS = 120


class Boundary(NamedTuple):
    """``fit`` makes the map from the training points. The λ's are a penalty that suits it."""

    title: str
    fit: Callable[[Floats], FeatureMap]
    lambda1: float
    lambda2: float


def _identity(points: Floats) -> Floats:
    return points


def _cubic(points: Floats) -> FeatureMap:
    from sklearn.preprocessing import PolynomialFeatures

    powers = PolynomialFeatures(3, include_bias=False).fit(points)
    # Cubes of standardised inputs are large, and would make the solvers' steps short.
    return lambda X: powers.transform(X / 1.5)


def _rbf(points: Floats) -> FeatureMap:
    from sklearn.kernel_approximation import Nystroem

    landmarks = points[-LANDMARKS:]  # the order is random, and points added by hand come last
    bumps = Nystroem(gamma=2.0, n_components=len(landmarks), random_state=0).fit(landmarks)
    # Raw bumps share a large mean and vary little, so F would be a narrow valley along b.
    # Centred and enlarged, they reach the same accuracy in a third of the time.
    centre = bumps.transform(points[-1000:]).mean(axis=0)
    return lambda X: 4 * (bumps.transform(X) - centre)


BOUNDARIES = {
    "straight": Boundary("Straight", lambda points: _identity, 5e-4, 1e-2),
    "poly": Boundary("Cubic", _cubic, 1e-4, 3e-3),
    "rbf": Boundary("RBF", _rbf, 1e-4, 1e-2),
}
