"""The ways in which a figure's cells could be arranged."""

import math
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
    # A long table is what its figure is about, where a short one is a remark.
    rows = len(figure.table.rows) if figure.table else 0
    worth = {FORMULA: 0.45 if narrow else 1.2, TABLE: (0.2 if narrow else 0.7) + 0.08 * rows}
    wordy = every[len(panels) :]
    choices = {tuple(wordy), *([(), *((key,) for key in wordy)] if panels else [])}
    for kept in sorted(choices):
        cost = sum(worth[key] for key in wordy if key not in kept)
        if own := own_grid(figure).only([*panels, *kept]):
            yield cost, own
        for columns in range(1, max(min(len(panels), 4), 1) + 1):
            flowed = _flowed(panels, columns)
            below = [[key] * columns for key in kept]
            heights = [1] * len(flowed) + [0] * len(kept)
            # An axis without a title relies on the one below it.
            parted = columns > 1 and any(not p.x.title and not p.x.ticks for p in figure.panels)
            ragged = 0.1 * (-len(panels) % columns) + 0.4 * parted
            yield cost + 0.3 + ragged, Grid([*flowed, *below], [1] * columns, heights)
            if len(kept) == 1 and panels and not narrow:
                beside = [[*row, *kept] for row in flowed]
                yield (
                    cost + 0.35 + ragged,
                    Grid(beside, [*[1] * columns, 0.7 * columns], [1] * len(beside)),
                )


def _flowed(keys: Sequence[str], columns: int) -> list[list[str]]:
    """The first panel, which matters most, takes the columns that would be left over."""
    spread = [*list(keys[:1]) * (-len(keys) % columns), *keys]
    return [spread[i * columns : (i + 1) * columns] for i in range(math.ceil(len(keys) / columns))]
