"""The paper's step rule: try N steps at L = 1, estimate L there, and start again."""

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.problem import Problem
from qtpsvm.solvers.bapgs import Fixed, bapgs
from qtpsvm.solvers.kernels import QUARTIC, Kernel


def local_smoothness(problem: Problem, x: Floats, kernel: Kernel = QUARTIC) -> float:
    """The smallest L for which Lh ± f are both convex at ``x``.

    It is the largest absolute generalised eigenvalue of (∇²f, ∇²h), and infinite where h is flat.
    """
    scales, axes = np.linalg.eigh(kernel.hessian(x))
    if scales[0] < 1e-100:
        return np.inf
    whiten = axes / np.sqrt(scales)
    return float(np.abs(np.linalg.eigvalsh(whiten.T @ problem.f_hessian(x) @ whiten)).max())


def paper_rule(problem: Problem, start: Floats, N: int, kernel: Kernel = QUARTIC) -> Fixed:
    """The L that the paper would run with. Where x^N gives no estimate, it stays at 1."""
    trial = bapgs(problem, start, kernel=kernel, fixed=Fixed(1.0), max_iter=N)
    L = local_smoothness(problem, trial.x, kernel)
    return Fixed(L if 0 < L < np.inf else 1.0, hold=N)
