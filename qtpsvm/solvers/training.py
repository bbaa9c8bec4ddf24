"""Training a model: its solver, the remedy for a flat start, and stages for a kinked loss."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from qtpsvm.arrays import Floats
from qtpsvm.problem import Problem
from qtpsvm.solvers.apg import apg
from qtpsvm.solvers.bapgs import bapgs
from qtpsvm.solvers.kernels import EUCLIDEAN
from qtpsvm.solvers.result import MAX_ITER, TOL, Result

SOLVERS: dict[str, Callable[..., Result]] = {
    "bapgs": bapgs,
    "apgs": partial(bapgs, kernel=EUCLIDEAN),
    "apg": apg,
}

ROUNDINGS = (0.3, 0.03, 0.003, 0.001)
"""A kinked loss is trained with its corners rounded over each of these widths in turn."""


def train(
    problem: Problem,
    solver: str = "bapgs",
    *,
    start: Floats | None = None,
    tol: float = TOL,
    max_iter: int = MAX_ITER,
) -> Result:
    """Minimise F from ``start``, by default from zero as in the paper.

    Zero can be a trap for a truncated loss, because every margin may lie on or near its plateau.
    Where the run from there stays at w = 0, or gives up on a whole class, a second run goes from
    :func:`convex_start`, and the lower of the two is kept.
    ``max_iter`` bounds each run of the solver; ``iterations`` counts them all.
    """
    run = partial(_descend, solver=solver, tol=tol, max_iter=max_iter)
    if start is not None or problem.loss.convex:
        return run(problem, problem.zero if start is None else start)

    cold = None if problem.is_flat(problem.zero) else run(problem, problem.zero)
    if cold and not _trapped(problem, cold.x):
        return cold
    warm_up = convex_start(problem, solver, max_iter)
    warm = run(problem, warm_up.x)
    spent = warm_up.iterations + warm.iterations + (cold.iterations if cold else 0)
    return replace(cold if cold and cold.F <= warm.F else warm, iterations=spent)


def convex_start(problem: Problem, solver: str = "bapgs", max_iter: int = MAX_ITER) -> Result:
    """The minimiser with ℓ₁ alone, which is convex and has no plateau on the left."""
    convex = replace(problem, loss=problem.loss.parts[0])
    return _descend(convex, problem.zero, solver, TOL, max_iter)


def trained_form(problem: Problem) -> Problem:
    """The problem at which training ends stationary: itself, or its last rounding."""
    loss = problem.loss
    return problem if loss.smooth else replace(problem, loss=loss.rounded(ROUNDINGS[-1]))


def _trapped(problem: Problem, x: Floats) -> bool:
    if not x[:-1].any():
        return True
    if not problem.gives_one_answer(x):
        return False
    return bool(abs(problem.loss.slope((problem.A @ x).min())) < problem.loss.steepest / 2)


def _descend(problem: Problem, start: Floats, solver: str, tol: float, max_iter: int) -> Result:
    run = partial(SOLVERS[solver], max_iter=max_iter)
    spent = 0
    if not problem.loss.smooth:
        for width in ROUNDINGS[:-1]:
            # An early stage only prepares the next one, so it need not be solved closely.
            rounded = replace(problem, loss=problem.loss.rounded(width))
            stage = run(rounded, start, tol=max(tol, width / 1000))
            start, spent = stage.x, spent + stage.iterations
    result = run(trained_form(problem), start, tol=tol)
    return replace(result, F=problem.objective(result.x), iterations=spent + result.iterations)
