"""The ways in which a figure's cells could be arranged."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from qtpsvm.export.painting.items import Box
from qtpsvm.export.parts import cell_keys
from qtpsvm.figures.model import FORMULA, TABLE, Figure

WORDY = (FORMULA, TABLE)


class Grid(NamedTuple):
    """As in a figure: keys in rows, and shares, where a height of 0 follows the content."""

    rows: Sequence[Sequence[str]]
    widths: Sequence[float]
    heights: Sequence[float]

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for row in self.rows for key in row))

    def only(self, keys: Sequence[str]) -> "Grid | None":
        """Without the rows and columns that hold none of ``keys``. None if holes would remain."""
        down = [i for i, row in enumerate(self.rows) if set(row) & set(keys)]
        across = [
            j for j, column in enumerate(zip(*self.rows, strict=True)) if set(column) & set(keys)
        ]
        rows = [[self.rows[i][j] for j in across] for i in down]
        grid = Grid(rows, [self.widths[j] for j in across], [self.heights[i] for i in down])
        return grid if set(grid.keys) == set(keys) else None

    def cells(self, box: Box, heights: Sequence[float], gap: tuple[float, float]) -> dict[str, Box]:
        """Each key's box, given the rows' real heights."""
        unit = (box.width - gap[0] * (len(self.widths) - 1)) / sum(self.widths)
        xs = list(accumulate((share * unit + gap[0] for share in self.widths), initial=box.left))
        ys = list(accumulate((height + gap[1] for height in heights), initial=box.top))
        cells: dict[str, Box] = {}
        for i, row in enumerate(self.rows):
            for j, key in enumerate(row):
                left, top = cells[key][:2] if key in cells else (xs[j], ys[i])
                cells[key] = Box(left, top, xs[j + 1] - gap[0], ys[i + 1] - gap[1])
        return cells


def own_grid(figure: Figure) -> Grid:
    rows = [row for row in figure.rows if row]
    widths = figure.widths or [1] * len(rows[0] if rows else ())
    return Grid(rows, widths, figure.heights or [1] * len(rows))


def arrangements(figure: Figure, narrow: bool) -> Iterator[tuple[float, Grid]]:
    """Each with its cost. The scene's own is free, and leaving out a formula or a table is dear,
    though less so on a ``narrow`` sheet.
    """
    every = cell_keys(figure)
    if not every:
        yield 0, Grid([], [1], [])
        return
    panels = [panel.key for panel in figure.panels]
    squares = {panel.key for panel in figure.panels if panel.square}
    # A long table is what its figure is about, where a short one is a remark.
    rows = len(figure.table.rows) if figure.table else 0
    worth = {FORMULA: 0.45 if narrow else 1.2, TABLE: (0.2 if narrow else 0.7) + 0.025 * rows**2}
    wordy = every[len(panels) :]
    choices = {tuple(wordy), *([(), *((key,) for key in wordy)] if panels else [])}
    for kept in sorted(choices):
        cost = sum(worth[key] for key in wordy if key not in kept)
        if own := own_grid(figure).only([*panels, *kept]):
            yield cost, own
        for extra, flowed in _flows(figure):
            cost_here, columns = (
                cost + extra + (0.2 if narrow else 0.6),
                len(flowed[0]) if flowed else 1,
            )
            heights = [1.7 if squares & set(row) else 1.0 for row in flowed]
            below = [[key] * columns for key in kept]
            yield cost_here, Grid([*flowed, *below], [1] * columns, heights + [0] * len(kept))
            if len(kept) == 1 and panels and not narrow:
                beside = [[*row, *kept] for row in flowed]
                yield cost_here, Grid(beside, [*[1] * columns, 0.7 * columns], heights)


def _flows(figure: Figure) -> Iterator[tuple[float, list[list[str]]]]:
    """The panels in one to four columns, with a small cost if they do not divide evenly."""
    keys = [panel.key for panel in figure.panels]
    own = own_grid(figure).only(keys)
    if (
        own
        and min(len(own.rows), len(own.widths)) > 1
        and len(keys) == len(own.rows) * len(own.widths) >= 4
    ):
        # Each column is a group, which must stay together.
        yield 0, [list(column) for column in zip(*own.rows, strict=True)]
        return
    for columns in range(1, max(min(len(keys), 4), 1) + 1):
        # The first panel, which matters most, takes the columns that would be left over.
        spare = -len(keys) % columns
        spread = keys[:1] * spare + keys
        yield (
            (0.1 if spare and figure.panels[0].square else 0.9) * spare,
            [spread[i : i + columns] for i in range(0, len(spread), columns)],
        )
