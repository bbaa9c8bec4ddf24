"""Several SVMs on the same spoiled points, each beside its boundary on the clean ones."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.controls import Values, overridden
from qtpsvm.data.sample import Sample
from qtpsvm.figures import marks
from qtpsvm.figures.model import Action, Axis, Figure, Note, Panel
from qtpsvm.losses import Loss
from qtpsvm.models import MODELS
from qtpsvm.problem import Problem
from qtpsvm.scenes import curves, diagnosis, editing, fit_snippets, plane
from qtpsvm.scenes.fitting import fit, problem_of, sample_of
from qtpsvm.scenes.runs import turn
from qtpsvm.solvers.result import Result
from qtpsvm.solvers.training import train, trained_form

BROKEN = 0.05
"""A model has broken when it is this much less accurate than on clean data."""
PULL_AXIS = Axis("margin u", (-4, 4))


@dataclass(frozen=True, eq=False)
class Entry:
    """One model in the comparison. ``clean`` is the sample before any noise or edit."""

    key: str
    values: Values
    sample: Sample
    clean: Sample

    @cached_property
    def problem(self) -> Problem:
        return problem_of(self.sample, self.key, self.values)

    @cached_property
    def result(self) -> Result:
        return fit(self.sample, self.key, self.values)

    @cached_property
    def ghost(self) -> Floats | None:
        return fit(self.clean, self.key, self.values).x if self.clean.trainable else None

    @cached_property
    def accuracy(self) -> float | None:
        return self.sample.accuracy(self.result.x)

    @cached_property
    def clean_accuracy(self) -> float | None:
        return None if self.ghost is None else self.clean.accuracy(self.ghost)

    @property
    def broken(self) -> bool:
        return (self.clean_accuracy or 0) - (self.accuracy or 0) > BROKEN

    @cached_property
    def margins(self) -> Floats:
        return self.problem.A @ self.result.x

    @cached_property
    def trained_loss(self) -> Loss:
        return trained_form(self.problem).loss

    def pull(self, u: Floats) -> Floats:
        """|ℓ′(u)| as a share of the most that this loss can pull."""
        return np.abs(self.trained_loss.slope(u)) / self.trained_loss.steepest

    @cached_property
    def redraws(self) -> list[tuple[Sample, Floats]]:
        """Fits to fresh jitter on bootstrap resamples, to show how far the boundary wanders."""
        if self.values["kind"] != "jitter":
            return []
        count = 8 if self.values["boundary"] == "straight" else 2
        samples = (sample_of(self.values, draw=draw) for draw in range(1, count + 1))
        return [(s, fit(s, self.key, self.values).x) for s in samples if s.trainable]

    @property
    def wobble(self) -> float | None:
        """The root-mean-square angle, in degrees, between those boundaries and their mean."""
        if len(self.redraws) < 3:
            return None
        xs = [x for _, x in self.redraws]
        return float(np.sqrt(np.mean([turn(x, np.mean(xs, axis=0)) ** 2 for x in xs])))


def draw(values: Values) -> Figure:
    sample, keys = sample_of(values), values["models"]
    if not sample.trainable:
        marked = plane.points(sample, grip="xy")
        panels = [plane.panel(k, curves.short_name(k), sample, marked, lab=True) for k in keys]
        advice = "Choose a class under “A click will”, and click in a panel."
        figure = plane.untrainable(sample, advice, panels)
        return replace(
            figure, actions=editing.actions(values), downloads=[editing.download(sample)]
        )

    clean = sample_of(values, noise=0.0, edits="")
    entries = [Entry(key, values, sample, clean) for key in keys]
    facts: dict[str, object] = {}
    for e in entries:
        spoiled = e.pull(e.margins[sample.spoiled]) if sample.spoiled.any() else np.zeros(1)
        facts |= {
            f"{e.key}_test": e.accuracy,
            f"{e.key}_clean": e.clean_accuracy,
            f"{e.key}_spoiled_pull": float(spoiled.mean()),
            f"{e.key}_wobble": e.wobble,
        }
    rows = [[_boundary(entry) for entry in entries]]
    if not values["present"]:
        rows.append([_pull(entry) for entry in entries])
    return Figure(
        f"Label noise on {sample.name}",
        [panel for row in rows for panel in row],
        grid=[[panel.key for panel in row] for row in rows],
        heights=(2.9, 1)[: len(rows)],
        notes=[*_notes(entries), *scale_note(values), *plane.data_notes(sample, values)],
        actions=editing.actions(values),
        downloads=[editing.download(sample)],
        snippet=lambda: fit_snippets.for_models(keys, values, sample),
        facts=facts,
    )


def scale_note(values: Values) -> list[Note]:
    if "qtp" not in values["models"]:
        return []
    height = f"δ² = {values['delta'] ** 2:.2g}"
    if values["scale"] == "equal":
        return [Note(f"Equal scale: QTP's loss is divided by {height}, so λ weighs alike on all.")]
    return [
        Note(f"As defined: QTP's loss is {height} times as tall, so λ weighs differently on it.")
    ]


def _boundary(entry: Entry) -> Panel:
    sample, key = entry.sample, entry.key
    surface = plane.decision_surface(sample, entry.result.x)
    sizes = (3.5 + 6 * entry.pull(entry.margins)).round(1)
    traces = [*plane.regions(surface), *plane.points(sample, sizes, grip="xy")]
    if entry.redraws:
        lines = [np.array(plane.decision_surface(s, x).lines([0])).T for s, x in entry.redraws]
        traces.append(marks.line(*marks.pieces(lines), "ink/35", 1, name="resampled", key="again"))
    if entry.ghost is not None:
        ghost = plane.decision_surface(entry.clean, entry.ghost).lines([0])
        traces.append(marks.line(*ghost, "grey/50", 7, name="on clean data", key="ghost"))
    name = curves.short_name(key)
    scale = {"equal": ", equal scale", "defined": ", as defined"}[entry.values["scale"]]
    label = name + scale * (key == "qtp")
    traces.append(curves.model_line(key, *surface.lines([0]), name=label, key=key))

    title = name if len(name) < 16 else MODELS[key].name
    if entry.accuracy is not None:
        title += f": {plane.percent(entry.accuracy)} right"
        if entry.wobble is None:
            title += f" (clean {plane.percent(entry.clean_accuracy)})"
    if entry.wobble is not None:
        title += f", wobbles ±{entry.wobble:.1f}°"
    return plane.panel(key, title, sample, traces, lab=True)


def _pull(entry: Entry) -> Panel:
    u, spoiled = entry.margins, entry.sample.spoiled | entry.sample.edited
    along = curves.stations(entry.problem.loss, PULL_AXIS)
    shape = np.abs(entry.problem.loss.slope(along)) / entry.problem.loss.steepest
    traces = [
        curves.model_line(entry.key, along, shape, 2, name="pull"),
        plane.crowd(u[~spoiled], len(u), PULL_AXIS, entry.pull, "grey/35", name="clean points"),
        plane.crowd(
            u[spoiled], len(u), PULL_AXIS, entry.pull, "ink", "circle-open", name="spoiled"
        ),
    ]
    y = Axis("pull / max", (-0.3, 1.3), ticks={0: "0", 1: "1"})
    alt = f"How hard each point pulls under the {curves.short_name(entry.key)} loss, by its margin."
    return Panel(f"{entry.key}pull", "", PULL_AXIS, y, traces, alt)


def _notes(entries: list[Entry]) -> list[Note]:
    for entry in entries:
        who = curves.short_name(entry.key)
        failed = diagnosis.failure(
            entry.problem, entry.result, entry.values, who[0].upper() + who[1:]
        )
        if failed:
            return [failed]
    for entry in entries[::-1]:
        if entry.broken and entry.problem.loss.bounded:
            return [_why_broken(entry)]
    text = "A marker's size is its pull. "
    dragged = [curves.short_name(e.key) for e in entries if e.broken]
    if entries[0].redraws:
        return [Note(text + "Thin lines are refits to resampled, freshly jittered points.")]
    if dragged:
        return [
            Note(text + f"Under the {dragged[0]} the spoiled points never let go, and drag it.")
        ]
    return [Note(text + "Drag any point, or click to add one.")]


def _why_broken(entry: Entry) -> Note:
    """Each cause is tried out on the data, not assumed."""
    name, sample, problem = curves.short_name(entry.key), entry.sample, entry.problem

    def because(cause: str, *actions: Action) -> Note:
        return Note(f"{name[0].upper()}{name[1:]} has broken too. {cause}", True, actions)

    def recovers(x: Floats) -> bool:
        return (sample.accuracy(x) or 0) > (entry.accuracy or 0) + BROKEN

    if entry.ghost is None or entry.values["boundary"] == "rbf":  # its features have changed
        return because("Truncation caps each point's cost, and enough spoiled points still add up.")
    if problem.loss.steepest < 0.1 and entry.values["scale"] == "defined":
        evened = overridden(entry.values, scale="equal")
        if recovers(fit(sample, entry.key, evened).x):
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
    if recovers(honest.x) and honest.F < entry.result.F:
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
