"""The few kinds of thing that a sheet holds, each in its final place."""

from collections.abc import Sequence
from typing import NamedTuple

from qtpsvm.arrays import Floats
from qtpsvm.export.painting import lettering
from qtpsvm.export.painting.lettering import ASCENT, DESCENT, LINE
from qtpsvm.export.painting.maths import typeset
from qtpsvm.figures.model import Trace


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class Text(NamedTuple):
    """One line, whose baseline starts at (x, y). A ``turned`` one reads upwards."""

    x: float
    y: float
    text: str
    size: float
    colour: str = "ink"
    bold: bool = False
    turned: bool = False

    @property
    def box(self) -> Box:
        length = lettering.width(self.text, self.bold) * self.size
        above, below = ASCENT * self.size, DESCENT * self.size
        if self.turned:
            return Box(self.x - above, self.y - length, self.x + below, self.y)
        return Box(self.x, self.y - above, self.x + length, self.y + below)


class Maths(NamedTuple):
    x: float
    y: float
    latex: str
    size: float
    colour: str = "ink"

    @property
    def box(self) -> Box:
        _, width, above, below = typeset(self.latex)
        x, y, size = self.x, self.y, self.size
        return Box(x, y - above * size, x + width * size, y + below * size)


class Rule(NamedTuple):
    """A horizontal or vertical hairline."""

    ends: Box
    colour: str
    width: float


class Shade(NamedTuple):
    box: Box
    colour: str


class Mark(NamedTuple):
    """A trace's line, markers or area at ``points``. ``scale`` is points to a screen pixel."""

    trace: Trace
    points: Floats
    scale: float
    clip: Box | None = None


Item = Text | Maths | Rule | Shade | Mark


class Sheet(NamedTuple):
    """What is ``under`` does not touch, so frames can share it. What is ``over`` goes in order."""

    width: float
    height: float
    under: Sequence[Item]
    over: Sequence[Item]


def line_at(
    x: float,
    middle: float,
    text: str,
    size: float,
    colour: str = "ink",
    bold: bool = False,
    align: float = 0,
) -> Text:
    """Text centred on the height ``middle``. ``align`` is the share of it to the left of ``x``."""
    start = x - align * lettering.width(text, bold) * size
    return Text(start, middle + (ASCENT - DESCENT + 0.1) / 2 * size, text, size, colour, bold)


def lines_at(
    x: float,
    top: float,
    lines: Sequence[str],
    size: float,
    colour: str = "ink",
    bold: bool = False,
    align: float = 0,
) -> list[Text]:
    return [
        line_at(x, top + (row + 0.5) * LINE * size, text, size, colour, bold, align)
        for row, text in enumerate(lines)
    ]
