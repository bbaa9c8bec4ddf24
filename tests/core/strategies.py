"""Random settings, and formulas written out afresh to check the library against."""

import numpy as np
from hypothesis import strategies as st

from qtpsvm.penalty import Penalty


@st.composite
def shapes(draw):
    theta1, theta2 = draw(st.floats(0.05, 2)), draw(st.floats(0.05, 2))
    delta = draw(st.floats(0.01, min(theta1, theta2)))
    return {"theta1": theta1, "theta2": theta2, "delta": delta, "tau": draw(st.floats(0, 1))}


weights = st.one_of(st.just(0.0), st.floats(-5, 1).map(lambda power: 10**power))
penalties = st.builds(Penalty, weights, weights, weights)


def cloud(seed=0, m=80, d=3):
    """Overlapping, unbalanced classes with labels ±1."""
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(m) < 0.4, 1.0, -1.0)
    return rng.normal(size=(m, d)) + 0.8 * y[:, None] * np.linspace(1, 0, d), y


def quartic_ramp(t, delta):
    return np.where(
        t <= 0, 0, np.where(t <= delta, t**4 / (4 * delta), delta**2 * t - 0.75 * delta**3)
    )


def quartic_ramp_slope(t, delta):
    return np.where(t <= 0, 0, np.where(t <= delta, t**3 / delta, delta**2))


def convex_optimum(X, y, loss_of_margins, penalty):
    """CVXPY's minimum of the mean loss plus the penalty."""
    import cvxpy as cp

    w, b = cp.Variable(X.shape[1]), cp.Variable()
    regulariser = (
        penalty.lambda1 * cp.norm1(w)
        + penalty.lambda2 / 2 * cp.sum_squares(w)
        + penalty.lambda3 / 2 * cp.square(b)
    )
    mean_loss = cp.sum(loss_of_margins(cp.multiply(y, X @ w + b))) / len(y)
    return cp.Problem(cp.Minimize(mean_loss + regulariser)).solve(solver=cp.CLARABEL)
