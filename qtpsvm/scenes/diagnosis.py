"""Why a fit failed, in plain words. A cause is only named once its remedy has worked on the data."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from qtpsvm.controls import Values, overridden
from qtpsvm.data.features import BOUNDARIES
from qtpsvm.figures.model import Action, Note
from qtpsvm.models import MODELS
from qtpsvm.penalty import LAMBDAS
from qtpsvm.problem import Problem
from qtpsvm.scenes.fitting import fit, problem_of, sample_of
from qtpsvm.settings import feature_count
from qtpsvm.solvers.result import Result

GAIN = 0.02
"""A remedy must get this share more of the test points right."""
MOST_TRIED_CURVED = 10_000
"""On more rows than this, trying a curved boundary unasked would hold up the picture."""


class Remedy(NamedTuple):
    cause: str
    label: str
    changes: dict[str, Any]

    @property
    def action(self) -> Action:
        changes = self.changes.items()
        return Action(self.label, {n: v if isinstance(v, str) else f"{v:g}" for n, v in changes})


_RBF = BOUNDARIES["rbf"]
CURVE = Remedy(
    "A straight line does not suit these points.",
    "Curve the boundary",
    {"boundary": "rbf", "lambda1": _RBF.lambda1, "lambda2": _RBF.lambda2, "lambda3": _RBF.lambda2},
)


def symptom(problem: Problem, result: Result) -> str:
    """What is wrong with where a run ended, or nothing if it gives a boundary."""
    if problem.has_no_weights(result.x):
        return "ends at w = 0, so there is no boundary"
    if not problem.gives_one_answer(result.x):
        return ""
    y = problem.A[:, -1]
    right = np.mean((problem.A[0] @ result.x * y[0] > 0) == (y > 0))
    return f"gives every point the {'majority' if right >= 0.5 else 'minority'} class"


def failure(key: str, result: Result, values: Values, who: str = "The run") -> Note | None:
    """The note for a fit of the model ``key`` that hit its cap, or gives no useful boundary."""
    if result.reason == "max_iter":
        stiffer = f"{min(max(values['lambda2'] * 10, 1e-3), 10):.2g}"
        uses_l2 = {"penalty": "elasticnet"} if values.get("penalty") == "l1" else {}
        return Note(
            f"{who} stopped at the iteration cap, still {result.residual:.0e} from stationary. "
            "A weak penalty leaves long, flat valleys; a larger λ₂ gives them a floor.",
            warning=True,
            actions=[Action("Raise λ₂", {"lambda2": stiffer, "lambda3": stiffer, **uses_l2})],
        )
    sample = sample_of(values)
    if not (wrong := symptom(problem_of(sample, key, values), result)):
        return None
    said = f"{who} {wrong}."
    return Note(
        said, True, sequel=lambda: _with_cause(said, key, values, sample.accuracy(result.x))
    )


def _with_cause(said: str, key: str, values: Values, accuracy: float | None) -> Note:
    remedy = next((r for r in _remedies(key, values) if cures(r, key, values, accuracy)), None)
    cause = remedy.cause if remedy else "A lighter penalty is no help."
    if (count := feature_count(values)) > 2:
        cause += f" The model sees only two dimensions of {count}, and other columns may do better."
    return Note(f"{said} {cause}", True, [remedy.action] if remedy else [])


def cures(remedy: Remedy, key: str, values: Values, accuracy: float | None) -> bool:
    """Whether the remedy gives a boundary, and one that beats ``accuracy`` on the test points."""
    if remedy is CURVE and len(sample_of(values).y) > MOST_TRIED_CURVED:
        return False
    changed = overridden(values, **remedy.changes)
    sample = sample_of(changed)
    if not sample.trainable:
        return False
    result = fit(sample, key, changed)
    if symptom(problem_of(sample, key, changed), result):
        return False
    return accuracy is None or (sample.accuracy(result.x) or 0) > accuracy + GAIN


def _remedies(key: str, values: Values) -> Iterator[Remedy]:
    """What might help, from the smallest change to the largest."""
    loss = MODELS[key].loss(values)
    for factor in (10, 100, 10_000):
        lighter = {name: float(f"{values[name] / factor:.2g}") for name in LAMBDAS}
        lighter = {name: value if value >= 1e-5 else 0.0 for name, value in lighter.items()}
        yield Remedy(
            f"The penalty outweighs the points' net pull, at most {loss.steepest:.2g} each.",
            f"Divide the λ's by {factor:,}",
            lighter,
        )
    if values["noise"] > 0:
        yield Remedy("Without the noise it finds a boundary.", "Remove the noise", {"noise": 0.0})
    if loss.bounded and values["theta1"] < 3:
        yield Remedy(
            "Giving up on a whole class costs less than any boundary nearby.",
            "Raise θ₁ to 3",
            {"theta1": 3.0},
        )
    if values.get("boundary") == "straight":
        yield CURVE
