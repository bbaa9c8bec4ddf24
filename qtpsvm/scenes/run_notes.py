"""What the views of /bapgs say when a run goes wrong, and the buttons that put it right."""

import numpy as np

from qtpsvm.controls import overridden
from qtpsvm.figures.model import Action, Note
from qtpsvm.scenes import diagnosis
from qtpsvm.scenes.runs import CAP, Run, Study
from qtpsvm.solvers.bapgs import Fixed

_STARTS = {
    "guess": "Go back to the usual start",
    "convex": "Start from the convex fit",
    "zero": "Start from zero",
}


def notes(study: Study) -> list[Note]:
    """An explanation, where the run did not end at a useful boundary."""
    run, problem = study.run, study.problem
    if problem.is_flat(run.start):
        return [_flat_start(study)]
    if run.fixed and run.result.reason != "converged":
        return [_bad_step(run, run.fixed, study.values["rule"])]
    if note := diagnosis.failure("qtp", run.result, study.values):
        converged = run.result.reason == "converged"
        return [note._replace(sequel=lambda: _blame(study, note)) if converged else note]
    if run.fixed and run.objectives.max() > 1.5 * run.objectives[0]:
        text = (
            f"L = {run.fixed.L:.2g} is too small to be safe: F shot up to "
            f"{run.objectives.max():.3g} before the shrinking momentum weight reined it in."
        )
        return [Note(text, warning=True)]
    return []


def experiments(study: Study) -> list[Action]:
    """With a fixed L, the two ways to get it wrong."""
    if study.values["rule"] != "fixed":
        return []
    return [
        Action("Crawl", {"L": "10000", "k": None}, "A very large L."),
        Action(
            "Blow up",
            {"L": "1e-6", "lambda2": "1e-5", "lambda3": "1e-5", "k": None},
            "A tiny L, and almost no penalty to hold z back.",
        ),
    ]


def _blame(study: Study, failure: Note) -> Note:
    """The start, if another does better, or else whatever the diagnosis finds."""
    if better := _better_start(study, "guess", "convex", "zero"):
        action, F = better
        cause = f"That is only a local minimum: another start reaches F = {F:#.5g}."
        return Note(f"{failure.text} {cause}", True, [action])
    return failure.in_full()


def _better_start(study: Study, *starts: str) -> tuple[Action, float] | None:
    """The first of ``starts`` that leads to a boundary with a lower F, and that F."""
    for start in starts:
        end = Study(overridden(study.values, start=start), study.sample).run.result
        if end.F < study.run.result.F and not diagnosis.symptom(study.problem, end):
            return Action(_STARTS[start], {"start": start}), end.F
    return None


def _flat_start(study: Study) -> Note:
    total = study.values["theta1"] + study.values["delta"]
    cause = f"At zero every margin is 0, and θ₁ + δ = {total:.3g} ≤ 1 puts that on the plateau"
    if study.run.start.any():
        cause = "Every margin lies on a plateau"
    text = f"A flat start. {cause}, so no point pulls."
    if better := _better_start(study, "convex"):
        advice = "Raise θ₁, or first minimise with ℓ₁ alone, as QTPSVC does."
        return Note(f"{text} {advice}", True, [better[0]])
    convex = Study(overridden(study.values, start="convex", rule="default"), study.sample)
    note = diagnosis.failure(
        "qtp", convex.run.result, study.values, "From the convex fit, it still"
    )
    note = note.in_full() if note else Note("Raise θ₁.", True)
    return note._replace(text=f"{text} {note.text}")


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
