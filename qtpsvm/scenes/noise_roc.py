"""ROC curves and confusion counts on the clean test points."""

import numpy as np

from qtpsvm.controls import Values
from qtpsvm.data.sample import decisions
from qtpsvm.figures import marks
from qtpsvm.figures.model import TABLE, Axis, Figure, Note, Panel, Table
from qtpsvm.models import MODELS
from qtpsvm.scenes import curves, fit_snippets, plane
from qtpsvm.scenes.fitting import fit, sample_of
from qtpsvm.scenes.noise_lab import scale_note

COUNTS = ("▲ called ▲", "▲ called ●", "● called ▲", "● called ●")


def draw(values: Values) -> Figure:
    from sklearn.metrics import auc, roc_curve

    sample, keys = sample_of(values), values["models"]
    if missing := plane.untestable(sample):
        return missing
    truth = sample.test_y > 0
    traces = [marks.line([0, 1], [0, 1], "grey/60", 1, name="guessing", key="chance")]
    boundaries, columns = [], []
    facts: dict[str, object] = {}
    for key in keys:
        x, name = fit(sample, key, values).x, curves.short_name(key)
        scores = decisions(sample.test_X, x)
        false, true, _ = roc_curve(truth, scores)
        called = scores > 0
        counts = [int((a & b).sum()) for a in (truth, ~truth) for b in (called, ~called)]
        area = float(auc(false, true))
        kept = np.unique(np.linspace(0, len(false) - 1, 600).round().astype(int))
        here = [called[~truth].mean()], [called[truth].mean()]
        traces.append(curves.model_line(key, false[kept], true[kept], name=name, key=key))
        traces.append(marks.dots(*here, MODELS[key].colour, 12, edge="paper", key=key))
        line = plane.decision_surface(sample, x).lines([0])
        boundaries.append(curves.model_line(key, *line, key=key))
        columns.append([name, *map(str, counts), plane.percent(sample.accuracy(x)), f"{area:.3f}"])
        facts |= {f"{key}_auc": area, f"{key}_counts": counts}

    edge = (-0.03, 1.03)
    axes = Axis("share of ● called ▲", edge), Axis("share of ▲ called ▲", edge)
    return Figure(
        f"ROC curves on {sample.name}",
        [
            Panel("roc", "ROC", *axes, traces, "Each model's ROC curve on the test points.", True),
            plane.panel("data", "Training points", sample, [*plane.points(sample), *boundaries]),
        ],
        grid=[["roc", "data"], [TABLE, TABLE]],
        heights=(1, 0),
        table=Table(["Test points", *COUNTS, "right", "AUC"], columns),
        notes=[
            Note("A curve slides the boundary across the data. Its dot is where the model put it."),
            *scale_note(values),
        ],
        snippet=lambda: fit_snippets.for_models(keys, values, sample),
        facts=facts,
    )
