"""Relative smoothness on a slice: f between its tangent ± L·D_h, and where it escapes."""

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.cache import cached
from qtpsvm.controls import Values
from qtpsvm.data.sample import Sample
from qtpsvm.figures import marks
from qtpsvm.figures.model import FORMULA, Axis, Figure, Line, Note, Panel, Readout
from qtpsvm.losses import Loss
from qtpsvm.models import MODELS
from qtpsvm.penalty import Penalty
from qtpsvm.problem import Problem
from qtpsvm.scenes import curves, fit_snippets, plane
from qtpsvm.scenes.bregman_balls import KERNELS
from qtpsvm.scenes.fitting import by_sample, rows_of, sample_of
from qtpsvm.scenes.landscape import round_up

ALONG = np.linspace(-1.5, 3, 91)
RATIOS = (1e-3, 1e2)


def draw(values: Values) -> Figure:
    sample = sample_of(values)
    if not sample.trainable:
        return plane.untrainable(sample, plane.ELSEWHERE)
    loss, at, L = MODELS["qtp"].loss(values), values["at"], values["L"]
    kernel, _, colour, _ = KERNELS[values["kernel"]]
    problem = Problem(rows_of(sample), loss, Penalty())
    direction, f = _slice(sample, loss)
    here = problem.at(at * direction)
    slope = float(problem.pull(here.f_slopes) @ direction)
    tangent = here.f + slope * (ALONG - at)
    distance = kernel.distance(ALONG[:, None] * direction, here.x)
    apart = np.abs(ALONG - at) > 1e-6
    needed = np.where(apart, np.abs(f - tangent) / np.where(apart, distance, 1), np.nan)
    fails, least = needed > L, float(np.nanmax(needed))

    top = round_up(1.15 * max(f.max(), 1e-6))
    upper, lower = ((tangent + side * L * distance).clip(-9 * top, 9 * top) for side in (1, -1))
    band = np.r_[ALONG, ALONG[::-1]], np.r_[upper, lower[::-1]]
    failing = {"name": "the bound fails", "key": "fails"}
    x = Axis("position along the slice", (ALONG[0], ALONG[-1]))
    sandwich = [
        marks.area(*band, f"{colour}/20", name="tangent ± L·D", key="band"),
        marks.line(ALONG, tangent, "grey", 1.5, "dash", name="tangent", key="tangent"),
        marks.line(ALONG, f, "blue", name="f", key="f"),
        marks.dots(ALONG[fails], f[fails], "red", 8, "x", **failing),
        curves.probe_line(at),
        marks.dots([at], [here.f], "ink", 13, edge="paper", name="y"),
    ]
    shown = needed.clip(RATIOS[0] / 10, RATIOS[1] * 10)
    ratio = [
        marks.line(x.range, [L, L], colour, 2.5, "longdash", name="your L", key="L"),
        marks.line(ALONG[apart], shown[apart], "blue", name="L needed"),
        marks.dots(ALONG[fails], shown[fails], "red", 8, "x", **failing),
        curves.probe_line(at),
    ]
    verdict = (
        f"With L = {L:g}, f escapes at {fails.sum()} of {apart.sum()} places: a step there could do "
        "worse than promised."
        if fails.any()
        else f"With L = {L:g}, f stays inside on this slice."
    )
    return Figure(
        "Relative smoothness",
        [
            Panel(
                "sandwich",
                "f between its bounds",
                x,
                Axis("f", (-0.3 * top, top), zero=True),
                sandwich,
                verdict,
                taps=True,
            ),
            Panel(
                "needed",
                "The L that each place needs",
                x,
                Axis("", RATIOS, log=True),
                ratio,
                f"The largest is {least:.3g}.",
                taps=True,
            ),
        ],
        grid=[["sandwich", "needed"], [FORMULA, FORMULA]],
        widths=(1.4, 1),
        heights=(1, 0),
        readouts=[Readout("least L that holds here", f"{least:.3g}", "At the places drawn.")],
        formula=[
            Line(
                r"|\textcolor{blue}{f(x)}-f(y)-\langle\nabla f(y),x-y\rangle|"
                rf"\le\textcolor{{{colour}}}{{L\,D_h(x,y)}}"
            )
        ],
        notes=[
            Note(f"{verdict} The slice has b = 0, and w along the line between the class means.")
        ],
        snippet=lambda: fit_snippets.for_slice(values, problem, here.x),
        facts={"least": least, "failures": int(fails.sum()), "f": here.f},
    )


@cached(megabytes=4, key=by_sample)
def _slice(sample: Sample, loss: Loss) -> tuple[Floats, Floats]:
    """A unit direction in x, and f along it."""
    w = sample.X[sample.y > 0].mean(axis=0) - sample.X[sample.y < 0].mean(axis=0) + [1e-12, 0]
    direction = np.append(w / np.linalg.norm(w), 0.0)
    problem = Problem(rows_of(sample), loss, Penalty())
    u = problem.A @ direction
    return direction, np.array([problem.at(t * direction, t * u).f for t in ALONG])
