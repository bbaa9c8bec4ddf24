"""The cells of a figure, and one of them as a figure of its own."""

from dataclasses import replace

from qtpsvm.figures.marks import NOTHING
from qtpsvm.figures.model import FORMULA, TABLE, Figure


def cell_keys(figure: Figure) -> list[str]:
    """The cells that have something to show: the panels, then the formula and the table."""
    filled = {FORMULA: figure.formula, TABLE: figure.table}
    wordy = dict.fromkeys(key for row in figure.rows for key in row if filled.get(key))
    return [*(panel.key for panel in figure.panels), *wordy]


def alone(figure: Figure, part: str) -> Figure:
    """The cell ``part``, with the entries of the legend that apply to it. ``""`` is the whole."""
    if not part:
        return figure
    panels = [panel for panel in figure.panels if panel.key == part]
    if panels:
        [panel] = panels
        x = panel.x
        if not x.title and not x.ticks:  # it shared the title of the panel below
            titles = (p.x.title for p in figure.panels if p.x.title and not p.x.ticks)
            x = replace(x, title=next(titles, ""))
        # A group's entry in the legend may be in another panel. It comes along without its points.
        here = {trace.get("legendgroup") for trace in panel.traces}
        named = {trace["legendgroup"] for trace in panel.traces if trace.get("showlegend")}
        borrowed = [
            trace | {"x": NOTHING, "y": NOTHING}
            for trace in figure.legend
            if trace["legendgroup"] in here - named
        ]
        panels = [replace(panel, x=x, traces=[*panel.traces, *borrowed])]
    return replace(
        figure,
        panels=panels,
        grid=[[part]] if part in cell_keys(figure) else [],
        widths=(),
        heights=(),
        readouts=figure.readouts if panels else (),
    )
