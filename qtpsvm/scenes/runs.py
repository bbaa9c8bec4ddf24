"""The recorded run of BAPGs that the views of /bapgs share: its start and its rule."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.cache import cached
from qtpsvm.controls import Values
from qtpsvm.data.sample import Sample
from qtpsvm.figures.model import Trace
from qtpsvm.losses import Loss
from qtpsvm.penalty import Penalty
from qtpsvm.problem import Problem
from qtpsvm.scenes import landscape
from qtpsvm.scenes.fitting import by_sample, problem_of, rows_of, sample_of
from qtpsvm.scenes.landscape import Slice
from qtpsvm.solvers.bapgs import Fixed, bapgs
from qtpsvm.solvers.kernels import QUARTIC, Kernel
from qtpsvm.solvers.paper_rule import paper_rule
from qtpsvm.solvers.result import Result
from qtpsvm.solvers.training import convex_start, train

CAP = 1000
"""The pages' iteration cap: every step is kept, and can be played."""

Rule = tuple[str, float]
"""("default", 0), ("paper", N) or ("fixed", L)."""


@dataclass(frozen=True, eq=False)
class Ground:
    """What does not depend on the start: the plane to draw in, and the default start."""

    plane: Slice
    guess: Floats
    usual_F: float  # where training from zero ends


@dataclass(frozen=True, eq=False)
class Run:
    start: Floats
    fixed: Fixed | None
    result: Result

    @cached_property
    def path(self) -> Floats:
        return np.array(self.result.path)

    @cached_property
    def objectives(self) -> Floats:
        return np.array(self.result.objectives)


@dataclass(frozen=True, eq=False)
class Study:
    """One set of settings, worked out. It is cheap to make again: its parts are cached."""

    values: Values
    sample: Sample

    @cached_property
    def problem(self) -> Problem:
        return problem_of(self.sample, "qtp", self.values)

    @cached_property
    def key(self) -> tuple[Sample, Loss, Penalty]:
        return self.sample, self.problem.loss, self.problem.penalty

    @property
    def plane(self) -> Slice:
        return _ground(*self.key).plane

    @property
    def usual_F(self) -> float:
        return _ground(*self.key).usual_F

    @property
    def start(self) -> str | tuple[float, float]:
        values = self.values
        return (values["w1"], values["w2"]) if values["start"] == "own" else values["start"]

    @property
    def rule(self) -> Rule:
        name = self.values["rule"]
        return name, {"paper": self.values["N"], "fixed": self.values["L"]}.get(name, 0)

    @cached_property
    def run(self) -> Run:
        return _run(*self.key, self.start, self.rule)

    def contours(self, b: float) -> list[Trace]:
        return _contours(*self.key, b)


def study(values: Values) -> Study:
    return Study(values, sample_of(values))


def iterations(values: Values) -> int:
    this = study(values)
    return this.run.result.iterations if this.sample.trainable else 0


def step_rule(
    problem: Problem, start: Floats, rule: Rule, kernel: Kernel = QUARTIC
) -> Fixed | None:
    name, number = rule
    if name == "paper":
        return paper_rule(problem, start, int(number), kernel)
    return Fixed(number) if name == "fixed" else None


def turn(start: Floats, end: Floats) -> float:
    """The angle in degrees between the weights of two x's."""
    a, b = start[:-1], end[:-1]
    lengths = np.linalg.norm(a) * np.linalg.norm(b)
    return float(np.degrees(np.arccos(np.clip(a @ b / lengths, -1, 1)))) if lengths else 0.0


@cached(megabytes=60, key=by_sample)
def _run(
    sample: Sample, loss: Loss, penalty: Penalty, start: str | tuple[float, float], rule: Rule
) -> Run:
    problem, ground = Problem(rows_of(sample), loss, penalty), _ground(sample, loss, penalty)
    if isinstance(start, tuple):
        x0 = ground.plane.lift(*start)
    elif start == "convex":
        x0 = convex_start(problem).x
    else:
        x0 = problem.zero if start == "zero" else ground.guess
    fixed = step_rule(problem, x0, rule)
    return Run(x0, fixed, bapgs(problem, x0, fixed=fixed, max_iter=CAP, record=True))


@cached(megabytes=10, key=by_sample)
def _contours(sample: Sample, loss: Loss, penalty: Penalty, b: float) -> list[Trace]:
    problem = Problem(rows_of(sample), loss, penalty)
    return landscape.overview(problem, _ground(sample, loss, penalty).plane, b)


@cached(megabytes=4, key=by_sample)
def _ground(sample: Sample, loss: Loss, penalty: Penalty) -> Ground:
    problem = Problem(rows_of(sample), loss, penalty)
    usual = train(problem, max_iter=CAP)
    w = usual.x[:-1]
    if problem.has_no_weights(usual.x):  # aim by the difference of the class means instead
        w = problem.A[:, :-1].mean(axis=0) + 1e-9 * np.eye(len(w))[0]
        w = w / np.linalg.norm(w)
    if sample.X is sample.points:
        guess, basis = _turned_guess(problem, usual, w), np.eye(2)
    else:
        guess = _straight_guess(sample, problem, usual, w)
        spanning = np.column_stack([w, guess[:-1], np.ones(len(w))])
        q, r = np.linalg.qr(spanning)
        basis = (q * np.where(np.diag(r) < 0, -1, 1)).T[:2]
    farthest = max(np.abs(basis @ w).max(), np.abs(basis @ guess[:-1]).max())
    return Ground(Slice(basis, landscape.round_up(max(1.5, 1.3 * farthest))), guess, usual.F)


def _turned_guess(problem: Problem, usual: Result, w: Floats) -> Floats:
    """A start from which the boundary turns by 45° or more, to the usual minimum if it can."""
    length = max(float(np.linalg.norm(w)), 0.6)
    tried: list[tuple[bool, float, int, Floats]] = []
    for degrees in (75, -75, 60, -60, 50, -50, 100, -100, 135, -135):
        angle = np.arctan2(w[1], w[0]) + np.radians(degrees)
        guess = np.array([length * np.cos(angle), length * np.sin(angle), 0.0]).round(2)
        end = bapgs(problem, guess, tol=1e-4, max_iter=200)
        turns = turn(guess, end.x) >= 46 or problem.has_no_weights(end.x)
        if turns and end.F <= usual.F + 1e-5 * problem.loss.steepest:
            return guess
        tried.append((not turns, round(end.F, 6), len(tried), guess))
    return min(tried)[-1]


def _straight_guess(sample: Sample, problem: Problem, usual: Result, w: Floats) -> Floats:
    """A nearly straight boundary, with just enough of the answer mixed in to lead there."""
    X = sample.X[: landscape.MOST_DRAWN]
    ridge = X.T @ X + 1e-3 * len(X) * np.eye(len(w))
    line = np.append(np.linalg.solve(ridge, X.T @ sample.points[: len(X)] @ [0.3, -0.3]), 0.0)
    for share in (0.2, 0.45, 0.8):
        guess = line + share * np.append(w, usual.x[-1])
        if bapgs(problem, guess, tol=1e-3, max_iter=150).F <= 1.03 * usual.F:
            break
    return guess
