"""The recorded run of BAPGs that the views of /bapgs share: its start, its rule and its fate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.cache import cached
from qtpsvm.controls import Values
from qtpsvm.data.sample import Sample
from qtpsvm.figures.model import Action, Note, Trace
from qtpsvm.losses import Loss
from qtpsvm.penalty import Penalty
from qtpsvm.problem import Problem
from qtpsvm.scenes import diagnosis, landscape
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

    def notes(self) -> list[Note]:
        """An explanation, where the run did not end at a useful boundary."""
        run, problem = self.run, self.problem
        if problem.is_flat(run.start):
            return [_flat_start(self.values, at_zero=not run.start.any())]
        if run.fixed and run.result.reason != "converged":
            return [_bad_step(run, run.fixed, self.values["rule"])]
        note = diagnosis.failure(problem, run.result, self.values)
        usual = _ground(*self.key).usual_F
        if note and run.result.reason == "converged" and usual < run.result.F - 1e-6:
            text = (
                f"{note.text} It is only a local minimum: another start reaches F = {usual:#.5g}."
            )
            usual_start = Action("Go back to the usual start", {"start": None})
            note = Note(text, True, [_FROM_CONVEX if self.start == "guess" else usual_start])
        if not note and run.fixed and run.objectives.max() > 1.5 * run.objectives[0]:
            text = (
                f"L = {run.fixed.L:.2g} is too small to be safe: F shot up to "
                f"{run.objectives.max():.3g} before the shrinking momentum weight reined it in."
            )
            note = Note(text, warning=True)
        return [note] if note else []

    def experiments(self) -> list[Action]:
        """With a fixed L, the two ways to get it wrong."""
        if self.values["rule"] != "fixed":
            return []
        return [
            Action("Crawl", {"L": "10000", "k": None}, "A very large L."),
            Action(
                "Blow up",
                {"L": "1e-6", "lambda2": "1e-5", "lambda3": "1e-5", "k": None},
                "A tiny L, and almost no penalty to hold z back.",
            ),
        ]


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


_FROM_CONVEX = Action("Start from the convex fit", {"start": "convex"})


def _flat_start(values: Values, at_zero: bool) -> Note:
    total = values["theta1"] + values["delta"]
    cause = f"At zero every margin is 0, and θ₁ + δ = {total:.3g} ≤ 1 puts that on the plateau"
    return Note(
        f"A flat start. {cause if at_zero else 'Every margin lies on a plateau'}, so no point "
        "pulls. Raise θ₁, or first minimise with ℓ₁ alone, as QTPSVC does.",
        warning=True,
        actions=[_FROM_CONVEX],
    )


def _bad_step(run: Run, fixed: Fixed, rule: str) -> Note:
    F, result = run.objectives, run.result
    source = "The paper's estimate" if rule == "paper" else "The fixed"
    late = F[len(F) // 2 :]
    if result.reason == "diverged":
        text = f"is too small: each step overshoots more, and F blew up at k = {result.iterations}."
    elif np.diff(late).clip(0).sum() > 0.2 * np.abs(np.diff(late)).sum():
        farthest = np.linalg.norm(run.path, axis=1).max()
        text = (
            f"is too small: steps overshoot, out to ‖x‖ = {farthest:.3g}, and F is still bouncing "
            f"at the cap of {CAP:,}."
        )
    else:
        text = f"makes the steps so short that the run is still crawling at the cap of {CAP:,}."
    change = "Change N" if rule == "paper" else "Change L"
    return Note(
        f"{source} L = {fixed.L:.2g} {text} {change}, or let backtracking find L.",
        warning=True,
        actions=[Action("Use the default rule", {"rule": None})],
    )
