"""A figure at each stop along a slider, on axes that hold still."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from qtpsvm.controls import Number
from qtpsvm.errors import InputError
from qtpsvm.export.job import NOTHING_MOVES, Job, Work, finished, portion
from qtpsvm.figures.model import Axis, Figure, Panel
from qtpsvm.links import View

SWEEP_SECONDS = 5.0
LONGEST_PLAY = 20.0


class Sweep(NamedTuple):
    """``seconds`` is how long each frame shows."""

    setting: Number
    views: Sequence[View]
    figures: Sequence[Figure]
    seconds: float


def sweep(job: Job, with_current: bool = False) -> Work[Sweep]:
    """``with_current`` makes the value on screen one of the stops."""
    view, name = job.view, job.values["sweep"]
    if not name:
        raise InputError(NOTHING_MOVES)
    setting = view.table[name]
    assert isinstance(setting, Number)
    stops = {each.values[name]: each for each in view.sweep(name, job.values["frames"])}
    if with_current:
        stops[view.values[name]] = view
    views, figures = [stops[value] for value in sorted(stops)], []
    for done, each in enumerate(views):
        figures.append(
            (yield from portion(finished(each), done / len(views), (done + 1) / len(views)))
        )
        yield (done + 1) / len(views)
    total = SWEEP_SECONDS
    if name == getattr(view.scene.player, "name", None):
        first, last = setting.track(view.values)
        total = min((last - first + 1) / view.scene.pace, LONGEST_PLAY)
    return Sweep(setting, views, held_still(figures), min(max(total / len(views), 0.04), 2.5))


def held_still(figures: Sequence[Figure]) -> list[Figure]:
    """The figures with each axis wide enough for all of them."""
    seen: defaultdict[tuple[str, str, str, bool], list[Axis]] = defaultdict(list)
    for panel in (panel for figure in figures for panel in figure.panels):
        for side, axis in (("x", panel.x), ("y", panel.y)):
            seen[panel.key, side, axis.title, axis.log].append(axis)
    spans = {key: _span(axes) for key, axes in seen.items()}

    def widened(panel: Panel) -> Panel:
        x, y = (
            replace(axis, range=spans[panel.key, side, axis.title, axis.log])
            for side, axis in (("x", panel.x), ("y", panel.y))
        )
        return replace(panel, x=x, y=y)

    return [replace(figure, panels=list(map(widened, figure.panels))) for figure in figures]


def _span(axes: Sequence[Axis]) -> tuple[float, float]:
    ends = [end for axis in axes for end in axis.range]
    return (min(ends), max(ends)) if ends[0] <= ends[1] else (max(ends), min(ends))
