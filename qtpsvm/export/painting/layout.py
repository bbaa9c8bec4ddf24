"""Fitting a figure to a preset: the largest type and the best arrangement that leave room.

One plan serves all the frames of an animation, so that nothing jumps.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from qtpsvm.export.painting import blocks, plots
from qtpsvm.export.painting.blocks import Block
from qtpsvm.export.painting.grids import WORDY, Grid, arrangements
from qtpsvm.export.painting.items import Box, Item, Mark, Shade, Sheet
from qtpsvm.export.parts import relabelled
from qtpsvm.export.presets import Preset
from qtpsvm.figures.model import FORMULA, Figure, Panel, Trace

HEAD, NOTES, CELLS = 0.92, 0.8, 0.9
"""The sizes of type in the readouts and legend, the notes, and the formula and table, in ems."""


class Content(NamedTuple):
    """What goes on a sheet. Every note of ``figure`` is drawn."""

    figure: Figure
    legend: Sequence[Trace]


@dataclass
class Plan:
    """``boxes`` holds the cells, and ``sizes`` the type of those that are not panels."""

    grid: Grid
    em: float
    width: float
    height: float = 0
    strain: float = 0
    readouts: Box = field(init=False)
    legend: Box = field(init=False)
    notes: Box = field(init=False)
    boxes: dict[str, Box] = field(default_factory=dict)
    plots: dict[str, Box] = field(default_factory=dict)
    sizes: dict[str, float] = field(default_factory=dict)


def plan(contents: Sequence[Content], preset: Preset) -> Plan:
    """The best plan for ``contents``, which all have the same cells."""
    largest, least = preset.type
    fullest = max(contents, key=lambda c: len(c.legend) + len(c.figure.notes))
    sample = [fullest, contents[-1]] if fullest is not contents[-1] else [fullest]
    candidates = [
        (cost + 2 * math.log(largest / em), em, grid)
        for cost, grid in arrangements(fullest.figure, preset.narrow)
        for em in np.linspace(largest, least, 5).tolist()
    ]
    best, lowest = None, math.inf
    for cost, em, grid in sorted(candidates, key=lambda candidate: candidate[0]):
        if cost >= lowest:
            break
        tried = _fit(sample, preset, grid, em)
        if cost + tried.strain < lowest:
            best, lowest = tried, cost + tried.strain
    assert best
    return best if len(contents) == 1 else _fit(contents, preset, best.grid, best.em)


def sheet(content: Content, plan: Plan) -> Sheet:
    figure, em = relabelled(content.figure, plan.grid.rows), plan.em
    items = [
        *blocks.readouts(figure.readouts, plan.readouts, HEAD * em).items,
        *blocks.legend(content.legend, plan.legend, HEAD * em).items,
        *blocks.notes(figure.notes, plan.notes, NOTES * em).items,
    ]
    for key, size in plan.sizes.items():
        items += _block(figure, key, plan.boxes[key], size).items
    over: list[Item] = [item for item in items if isinstance(item, Mark | Shade)]
    under: list[Item] = [item for item in items if not isinstance(item, Mark | Shade)]
    for panel in figure.panels:
        plot = plots.squared(panel, plan.plots[panel.key])
        under += plots.furniture(panel, plan.boxes[panel.key], plot, em)
        over += plots.contents(panel, plot, em)
    return Sheet(plan.width, plan.height, under, over)


def _fit(contents: Sequence[Content], preset: Preset, grid: Grid, em: float) -> Plan:
    figures = [relabelled(content.figure, grid.rows) for content in contents]
    plan = Plan(grid, em, preset.width)
    edge = preset.margin
    page = Box(edge, edge, preset.width - edge, edge)
    top = _fit_head(plan, contents, page)
    foot = max(blocks.notes(figure.notes, page, NOTES * em).height for figure in figures)
    gap = (1.1 * em, 0.5 * em)
    gaps = gap[1] * max(len(grid.rows) - 1, 0)
    columns = grid.cells(page, [0] * len(grid.rows), gap)
    natural = [_natural_height(figures, grid, row, columns, em) for row in grid.rows]
    if preset.height:
        plan.height = preset.height
        heights = _shared(grid, natural, plan.height - edge - foot - top - gaps)
    else:
        heights = natural
        plan.height = top + sum(heights) + gaps + foot + edge
        plan.strain += 2.5 * max(0, math.log(plan.height / plan.width / 1.6))
    below = plan.height - edge - foot if grid.rows else top
    plan.notes = page._replace(top=below)
    plan.boxes = grid.cells(page._replace(top=top), heights, gap)
    strain = _fit_panels(plan, figures)
    spare = [_unused_height(plan, figures[0], row) for row in grid.rows]
    if max(spare, default=0) > em:
        # Square plots that are as wide as they can be leave their spare height to the other rows.
        takers = [0 if left else share for left, share in zip(spare, grid.heights, strict=True)]
        gains = [sum(spare) * share / (sum(takers) or 1) for share in takers]
        heights = (np.array(heights) - spare + gains).tolist()
        idle = sum(spare) - sum(gains)
        plan.boxes = grid.cells(page._replace(top=top + idle / 2), heights, gap)
        strain = _fit_panels(plan, figures) + idle / plan.height
    plan.strain += strain + _fit_wordy(plan, figures, preset)
    return plan


def _unused_height(plan: Plan, figure: Figure, row: Sequence[str]) -> float:
    panels = [panel for panel in figure.panels if panel.key in row]
    elsewhere = any(set(row) & set(other) for other in plan.grid.rows if other is not row)
    if elsewhere or len(panels) < len(set(row)) or not panels[0].square:
        return 0
    rooms = [(panel, plan.plots[panel.key]) for panel in panels]
    return min(room.height - plots.squared(p, room).height for p, room in rooms if p.square)


def _fit_head(plan: Plan, contents: Sequence[Content], page: Box) -> float:
    """The legend stands beside the readouts, or else below them. Returns where the body starts."""
    size = HEAD * plan.em
    readouts = [blocks.readouts(content.figure.readouts, page, size) for content in contents]
    legends = [blocks.legend(content.legend, page, size) for content in contents]
    (wide, high), (legend_wide, legend_high) = (
        (max(block.width for block in each), max(block.height for block in each))
        for each in (readouts, legends)
    )
    plan.readouts = page
    if wide + 2 * size + legend_wide <= page.width:
        plan.legend = page._replace(left=page.right - legend_wide)
    else:
        plan.legend = page._replace(top=page.top + high)
    bottom = max(page.top + high, plan.legend.top + legend_high)
    return bottom + 0.3 * plan.em * (bottom > page.top)


def _natural_height(
    figures: Sequence[Figure], grid: Grid, row: Sequence[str], columns: dict[str, Box], em: float
) -> float:
    """How tall a row would like to be."""
    panels = {panel.key: panel for panel in figures[0].panels}
    wanted = []
    # A row that follows its content is not stretched by a panel that merely passes through it.
    own = [key for key in row if sum(key in other for other in grid.rows) == 1]
    for key in own if own and not grid.heights[grid.rows.index(row)] else row:
        box = columns[key]._replace(top=0, bottom=0)
        if key in WORDY:
            distinct, endless = _distinct(figures, key), box._replace(bottom=1e4)
            size = min(_size_to_fit(figure, key, endless, CELLS * em) for figure in distinct)
            height = max(_block(figure, key, box, size).height for figure in distinct)
        else:
            height = plots.natural_height(panels[key], box.width, em)
        wanted.append(height / sum(key in other for other in grid.rows))
    return max(wanted)


def _shared(grid: Grid, natural: Sequence[float], room: float) -> list[float]:
    """The rows' heights in ``room``. Those that follow their content leave the others a part."""
    room = max(room, 1)
    fixed = sum(height for height, share in zip(natural, grid.heights, strict=True) if not share)
    shares = sum(grid.heights)
    squeeze = min(1, room * (0.6 if shares else 1) / fixed) if fixed else 1
    return [
        (room - fixed * squeeze) * share / shares if share else height * squeeze
        for height, share in zip(natural, grid.heights, strict=True)
    ]


def _fit_wordy(plan: Plan, figures: Sequence[Figure], preset: Preset) -> float:
    """Size the formula and the table. Returns the strain."""
    strain = 0.0
    keys = sorted(plan.boxes.keys() & WORDY, key=lambda key: plan.boxes[key].top)
    wanted = CELLS * plan.em
    if len(keys) == 2 and plan.boxes[keys[0]][::2] == plan.boxes[keys[1]][::2]:
        upper, lower = (plan.boxes[key] for key in keys)
        if lower.top - upper.bottom < plan.em:  # one above the other, so they share by need
            first, second = (_block(figures[0], k, upper, 0.85 * wanted).height for k in keys)
            border = upper.top + (lower.bottom - upper.top - plan.em / 2) * first / (first + second)
            plan.boxes[keys[0]] = upper._replace(bottom=border)
            plan.boxes[keys[1]] = lower._replace(top=border + plan.em / 2)
    for key in keys:
        size = min(_size_to_fit(f, key, plan.boxes[key], wanted) for f in _distinct(figures, key))
        plan.sizes[key] = size
        legible = 0.85 * preset.type[1]
        strain += 1.2 * math.log(wanted / size) + 6 * max(0, math.log(legible / size))
    return strain


def _distinct(figures: Sequence[Figure], key: str) -> list[Figure]:
    """One figure for each different formula or table."""
    return list({repr(f.formula if key == FORMULA else f.table): f for f in figures}.values())


def _size_to_fit(figure: Figure, key: str, box: Box, size: float) -> float:
    while size > 0.5:
        block = _block(figure, key, box, size)
        excess = max(block.width / max(box.width, 1), block.height / max(box.height, 1))
        if excess <= 1 + 1e-6:
            break
        size /= max(math.sqrt(excess), 1.03)
    return size


def _block(figure: Figure, key: str, box: Box, size: float) -> Block:
    if key == FORMULA:
        wide = any(len(row) > 1 and set(row) == {FORMULA} for row in figure.rows)
        return blocks.formula(figure.formula, box, size, across=3 if wide else 1)
    assert figure.table
    return blocks.table(figure.table, box, size)


def _fit_panels(plan: Plan, figures: Sequence[Figure]) -> float:
    """Place each plot in its cell, and return the strain.

    Margins depend on the labels and the labels on the room, so this goes round until it settles.
    """
    em, keys = plan.em, [panel.key for panel in figures[0].panels]
    every = (panel for figure in figures for panel in figure.panels)
    panels: list[Panel] = list({(p.key, p.title, repr(p.x), repr(p.y)): p for p in every}.values())
    # Panels whose cells share an edge share that margin, so that their axes line up.
    margins = {(side, plan.boxes[key][side]): 0.0 for key in keys for side in range(4)}
    plan.plots = {key: _inset(plan.boxes[key], [3 * em, em, 0, 2.5 * em], em) for key in keys}
    for _ in range(6):
        before = dict(margins)
        for panel in panels:
            cell, plot = plan.boxes[panel.key], plots.squared(panel, plan.plots[panel.key])
            for side, needed in enumerate(plots.margins(panel, cell, plot, em)):
                margins[side, cell[side]] = max(margins[side, cell[side]], round(needed, 2))
        if margins == before:
            break
        for key in keys:
            cell = plan.boxes[key]
            plan.plots[key] = _inset(cell, [margins[side, cell[side]] for side in range(4)], em)
    company = (2 / max(len(keys), 2)) ** 0.3  # each of many panels may be smaller than one of few
    strains = [
        plots.strain(p, plan.boxes[p.key], plots.squared(p, plan.plots[p.key]), em, company)
        for p in panels
    ]
    return (max(strains) + sum(strains) / len(strains)) / 2 if strains else 0


def _inset(cell: Box, margins: Sequence[float], least: float) -> Box:
    left, top = cell.left + margins[0], cell.top + margins[1]
    right, bottom = cell.right - margins[2], cell.bottom - margins[3]
    return Box(left, top, max(right, left + least), max(bottom, top + least))
