"""What the noise lab says about its models: who holds, who has broken, and why."""

from qtpsvm.controls import overridden
from qtpsvm.figures.model import Action, Note
from qtpsvm.models import MODELS
from qtpsvm.scenes import curves, diagnosis
from qtpsvm.scenes.fitting import fit
from qtpsvm.scenes.lab_entry import Entry
from qtpsvm.solvers.training import train

POOR = 0.75
"""A boundary that gets fewer right than this on clean data may have the wrong shape."""


def notes(entries: list[Entry]) -> list[Note]:
    for entry in entries:
        if failed := diagnosis.failure(entry.key, entry.result, entry.values, _subject(entry)):
            return [failed]
    dragged = [e for e in entries if e.broken and not e.problem.loss.bounded]
    for entry in entries[::-1]:
        if entry.broken and entry.problem.loss.bounded:
            return [_why_broken(entry, too=bool(dragged))]
    first, text = entries[0], "A point's size is its pull. "
    if first.sample.edited.all():
        return [Note(text + "Noise leaves alone the points that you place.")]
    if first.redraws:
        return [Note(text + "Thin lines are refits to resampled, freshly jittered points.")]
    if dragged:
        name = curves.short_name(dragged[0].key)
        return [Note(text + f"Under the {name} the spoiled points never let go, and drag it.")]
    return [Note(text.strip(), hint="Drag any point, or click to add one.")]


def _subject(entry: Entry) -> str:
    name = curves.short_name(entry.key)
    return name[0].upper() + name[1:]


def _why_broken(entry: Entry, too: bool) -> Note:
    """Each cause is tried out on the data, not assumed."""
    sample, problem, values = entry.sample, entry.problem, entry.values

    def because(cause: str, *actions: Action) -> Note:
        return Note(f"{_subject(entry)} has broken{' too' * too}. {cause}", True, actions)

    poor = values["boundary"] == "straight" and (entry.clean_accuracy or 1) < POOR
    if poor and diagnosis.cures(diagnosis.CURVE, entry.key, values, POOR):
        return because(
            f"But it had little to lose. {diagnosis.CURVE.cause}", diagnosis.CURVE.action
        )
    if entry.ghost is None or values["boundary"] == "rbf":  # its features have changed
        return because("Truncation caps each point's cost, and enough spoiled points still add up.")
    if problem.loss.steepest < 0.1 and values["scale"] == "defined":
        evened = overridden(values, scale="equal")
        if not entry.is_off(fit(sample, entry.key, evened).x):
            return because(
                f"Its loss is only {problem.loss.steepest:.2g} times as tall, so the penalty keeps "
                "the margins too small for any point to be given up on.",
                Action("Compare at equal scale", {"scale": "equal"}),
            )
    wrong = (problem.A @ entry.ghost)[sample.spoiled | sample.edited]
    if len(wrong) and entry.pull(wrong).mean() > 0.5:
        return because(
            "Even from the good boundary the spoiled points are short of the plateau, so they "
            "pull much as they do on the hinge. A smaller θ₁ gives up on them sooner."
        )
    honest = train(problem, MODELS[entry.key].solver, start=entry.ghost)
    if not entry.is_off(honest.x) and honest.F < entry.result.F:
        return because(
            f"The good boundary still has the lower F ({honest.F:.3g} against {entry.result.F:.3g}), "
            "but from zero the spoiled points pull too, and steer the solver to a local minimum."
        )
    if problem.objective(entry.ghost) < entry.result.F:
        return because(
            "Even a run from the good boundary slides off it: with these points there is no "
            "minimum of F there to hold it."
        )
    return because(
        "Each spoiled point's cost is capped, but together they now outweigh the honest points "
        "that this boundary gets wrong, and it has the lower F."
    )
