"""Four solvers on the same problem from the same start, against iterations and against time."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.cache import cached
from qtpsvm.controls import Values
from qtpsvm.figures import marks
from qtpsvm.figures.model import TABLE, Axis, Figure, Note, Panel, Table
from qtpsvm.scenes import fit_snippets, plane, run_notes, runs
from qtpsvm.scenes.landscape import round_up
from qtpsvm.scenes.runs import CAP, Study
from qtpsvm.scenes.solver_run import SMALLEST_GAP, gap_axis, iteration_axis
from qtpsvm.solvers.apg import apg
from qtpsvm.solvers.bapgs import bapgs
from qtpsvm.solvers.kernels import EUCLIDEAN, QUARTIC
from qtpsvm.solvers.result import Result

RUNNERS = {
    "bapgs": ("BAPGs", "blue", "solid"),
    "apgs": ("APGs (Euclidean h)", "green", "longdash"),
    "apg": ("APG", "red", "dash"),
    "plain": ("BAPGs without momentum", "purple", "dot"),
}
FATES = {"converged": "converged", "max_iter": "hit the cap", "diverged": "blew up"}


class Finish(NamedTuple):
    objectives: Floats
    milliseconds: Floats
    reason: str

    @property
    def iterations(self) -> int:
        return len(self.objectives) - 1


def draw(values: Values) -> Figure:
    study = runs.study(values)
    if not study.sample.trainable:
        return plane.untrainable(study.sample, plane.ELSEWHERE)
    race = _race(study)
    best = min(finish.objectives.min() for finish in race.values())
    gaps = {key: np.maximum(f.objectives - best, SMALLEST_GAP) for key, f in race.items()}
    y = gap_axis(np.concatenate(list(gaps.values())), "F above the best found")
    longest = round_up(max(1.0, *(finish.milliseconds[-1] for finish in race.values())))

    def panel(key: str, x: Axis, along: Callable[[Finish], Floats]) -> Panel:
        traces = []
        for runner, (name, colour, dash) in RUNNERS.items():
            xs, ys = along(race[runner]), gaps[runner]
            traces.append(marks.line(xs, ys, colour, 3, dash, name=name, key=runner))
            traces.append(marks.dots(xs[-1:], ys[-1:], colour, 9, key=runner))
        return Panel(key, f"Against {key}", x, y, traces, f"Four solvers' progress against {key}.")

    most = max(finish.iterations for finish in race.values())
    clock = Axis("milliseconds on this computer", (-0.02 * longest, 1.02 * longest))
    elsewhere = [key for key in race if gaps[key][-1] > 1e-5 * max(best, 1e-3)]
    rows = [
        [
            RUNNERS[key][0],
            str(f.iterations),
            f"{f.milliseconds[-1]:.1f}",
            f"{f.objectives[-1]:#.6g}",
            "a higher minimum" if key in elsewhere and f.reason == "converged" else FATES[f.reason],
        ]
        for key, f in race.items()
    ]
    return Figure(
        f"A race of solvers on {study.sample.name}",
        [
            panel("iterations", iteration_axis(most), lambda f: np.arange(f.iterations + 1.0)),
            panel("time", clock, lambda f: f.milliseconds),
        ],
        grid=[["iterations", "time"], [TABLE, TABLE]],
        heights=(1, 0),
        table=Table(["Solver", "iterations", "milliseconds", "final F", "outcome"], rows),
        notes=[Note(_verdict(race, elsewhere)), *run_notes.notes(study)],
        snippet=lambda: fit_snippets.for_run(study, study.run.result.iterations),
        facts={f"{key}_iterations": finish.iterations for key, finish in race.items()},
    )


def _verdict(race: dict[str, Finish], elsewhere: list[str]) -> str:
    home = {k: f for k, f in race.items() if f.reason == "converged" and k not in elsewhere}
    if not home:
        return "No solver converged to the best value found."
    fewest = min(home, key=lambda key: home[key].iterations)
    fastest = min(home, key=lambda key: home[key].milliseconds[-1])
    text = f"Fewest iterations: {RUNNERS[fewest][0]}. Least time: {RUNNERS[fastest][0]}. "
    if "bapgs" not in home:
        return text + "BAPGs did not reach the best value found."
    if "plain" in elsewhere and race["plain"].reason == "converged":
        return (
            text + "Without momentum BAPGs ends at another minimum, so the counts do not compare."
        )
    with_it, without = race["bapgs"].iterations, race["plain"].iterations
    if without < 1.25 * with_it:
        return (
            text + f"Momentum gains nothing here: {with_it} iterations with it, {without} without."
        )
    at_least = "at least " * (race["plain"].reason != "converged")
    return (
        text
        + f"Momentum cuts BAPGs' iterations by {at_least}{without / max(with_it, 1):.1f} times."
    )


@cached(megabytes=8, key=lambda s: (s.sample.uid, *s.key[1:], s.start, s.rule))
def _race(study: Study) -> dict[str, Finish]:
    problem, start = study.problem, study.run.start
    quartic, euclidean = (
        runs.step_rule(problem, start, study.rule, h) for h in (QUARTIC, EUCLIDEAN)
    )
    solvers: dict[str, Callable[..., Result]] = {
        "bapgs": partial(bapgs, fixed=quartic),
        "apgs": partial(bapgs, fixed=euclidean, kernel=EUCLIDEAN),
        "apg": apg,
        "plain": partial(bapgs, fixed=quartic, momentum=False),
    }
    return {k: _timed(partial(run, problem, start, max_iter=CAP)) for k, run in solvers.items()}


def _timed(solve: Callable[..., Result]) -> Finish:
    """Each step's best time over a few runs, scaled to a run without the cost of recording."""
    durations = []
    totals: list[float] = []
    while len(totals) < 2 or (len(totals) < 4 and sum(totals) < 0.008):
        result = solve(record=True)
        durations.append(np.diff([0.0, *(step.seconds for step in result.steps)]))
        began = perf_counter()
        solve()
        totals.append(perf_counter() - began)
    clock = np.append(0.0, np.min(durations, axis=0).cumsum())
    clock *= 1000 * min(totals) / max(clock[-1], 1e-9)
    return Finish(np.array(result.objectives), clock, result.reason)
