"""Why a fit failed, in plain words, with a button that changes what matters."""

import numpy as np

from qtpsvm.controls import Values
from qtpsvm.figures.model import Action, Note
from qtpsvm.problem import Problem
from qtpsvm.solvers.result import Result


def failure(problem: Problem, result: Result, values: Values, who: str = "The run") -> Note | None:
    """The note for a run that hit its cap, ended at w = 0, or gives everything one class."""
    if result.reason == "max_iter":
        stiffer = f"{min(max(values['lambda2'] * 10, 1e-3), 10):.2g}"
        return Note(
            f"{who} stopped at the iteration cap, still {result.residual:.0e} from stationary. "
            "A weak penalty leaves long, flat valleys; a larger λ₂ gives them a floor.",
            warning=True,
            actions=[Action("Raise λ₂", {"lambda2": stiffer, "lambda3": stiffer})],
        )
    if not problem.gives_one_answer(result.x) and not problem.has_no_weights(result.x):
        return None

    lighter = {name: f"{values[name] / 10:.2g}" for name in ("lambda1", "lambda2", "lambda3")}
    remedies = [Action("Divide the λ's by 10", lighter)]
    if values.get("boundary") == "straight":
        remedies.append(Action("Curve the boundary", {"boundary": "rbf"}))
    if problem.has_no_weights(result.x):
        text = (
            f"{who} ends at w = 0, so there is no boundary. The points' net pull, at most "
            f"{problem.loss.steepest:.2g} each, cannot outweigh the penalty here."
        )
    else:
        y = problem.A[:, -1]
        right = np.mean((problem.A[0] @ result.x * y[0] > 0) == (y > 0))
        text = (
            f"{who} gives every point the {'majority' if right >= 0.5 else 'minority'} class: "
            "no small change of the weights gains as much as it costs."
        )
    return Note(text, warning=True, actions=remedies)
