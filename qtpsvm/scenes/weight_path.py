"""The weights along a path of λ₁: the useless ones reach exactly zero first."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.cache import cached
from qtpsvm.controls import Values, overridden
from qtpsvm.data.sample import Sample
from qtpsvm.figures import marks
from qtpsvm.figures.model import Axis, Figure, Note, Panel
from qtpsvm.losses import Loss
from qtpsvm.models import MODELS
from qtpsvm.penalty import Penalty
from qtpsvm.problem import Problem, signed_rows
from qtpsvm.scenes import curves, fit_snippets, plane
from qtpsvm.scenes.fitting import by_sample, penalty_of, sample_of
from qtpsvm.scenes.noise_lab import scale_note
from qtpsvm.scenes.pacing import growing
from qtpsvm.scenes.scene import Gesture
from qtpsvm.solvers.training import train

PATH = np.logspace(-4, 0, 29).tolist()


def draw(values: Values) -> Figure | Iterator[Figure]:
    sample = sample_of(values)
    if not sample.trainable:
        return plane.untrainable(sample, plane.ELSEWHERE)
    jobs = [(lambda1, key) for lambda1 in [values["lambda1"], *PATH] for key in values["models"]]

    def weights(job: tuple[float, str]) -> Floats:
        lambda1, model = job[0], MODELS[job[1]]
        penalty = penalty_of(job[1], overridden(values, lambda1=lambda1))
        return _weights(sample, values["decoys"], model.solver, model.loss(values), penalty)

    return growing(jobs, weights, partial(_figure, values, sample))


def choose_lambda(values: Values, gesture: Gesture) -> Mapping[str, str]:
    return {"lambda1": f"{gesture.end[0]:.2g}"}


@cached(megabytes=4, key=by_sample, entries=1000)
def _weights(sample: Sample, decoys: int, solver: str, loss: Loss, penalty: Penalty) -> Floats:
    """Each λ₁ is fitted from zero, so the path is what the estimator gives there."""
    return train(
        Problem(signed_rows(sample.with_decoys(decoys), sample.y), loss, penalty), solver
    ).x[:-1]


def _figure(values: Values, sample: Sample, done: list[Floats]) -> Figure:
    keys, real, lambda1 = values["models"], sample.X.shape[1], values["lambda1"]
    limit = 1.1 * max(0.1, *(float(np.abs(w).max()) for w in done))
    x = Axis("λ₁", (PATH[0], PATH[-1]), log=True)
    panels = []
    facts: dict[str, int] = {}
    for place, key in enumerate(keys):
        now, *path = done[place :: len(keys)] or [np.zeros_like(done[0])]
        columns = np.reshape(path, (len(path), len(now))).T
        lines = [np.column_stack([PATH[: len(path)], column]) for column in columns]
        at, alive = max(lambda1, PATH[0]), np.flatnonzero(now)
        traces = [
            marks.line(*marks.pieces(lines[real:]), "grey/70", 1.5, name="decoys", key="decoys"),
            curves.model_line(
                key,
                *marks.pieces(lines[:real]),
                3 if real < 10 else 1,
                name=f"real features, {curves.short_name(key)}",
                key=key,
            ),
            curves.probe_line(at),
            marks.dots(np.full(len(alive), at), now[alive], "ink", 7, name="weights at λ₁"),
        ]
        title = f"{MODELS[key].name}: {len(now) - len(alive)} of {len(now)} weights are 0"
        y = Axis("weight", (-limit, limit), zero=True)
        panels.append(Panel(key, title, x, y, traces, f"Weights against λ₁. {title}.", taps=True))
        facts |= {
            f"{key}_real": int((alive < real).sum()),
            f"{key}_decoys": int((alive >= real).sum()),
        }

    text = (
        "Decoys are extra features of pure noise. Drag the grey line to set λ₁. "
        "A jump is a non-convex model changing minimum."
    )
    return Figure(
        "Weights along a path of λ₁",
        panels,
        notes=[Note(text), *scale_note(values)],
        snippet=lambda: fit_snippets.for_models(keys, values, sample, values["decoys"]),
        facts=facts,
    )
