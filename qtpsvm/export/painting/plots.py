"""One panel: its margins, its axes, its marks, and labels that keep clear of each other."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qtpsvm.arrays import Floats
from qtpsvm.export.painting.items import Box, Item, Mark, Rule, Text, line_at, lines_at
from qtpsvm.export.painting.lettering import ASCENT, LINE, shorten, width, wrap
from qtpsvm.export.painting.ticks import share, spacing, ticks
from qtpsvm.figures.marks import FONT_SIZE
from qtpsvm.figures.model import Panel, Trace

SMALL = 0.86
"""The size of ticks' labels and of words inside a plot, in ems."""
TITLE = 0.95
_GAP = 0.35
_DRAWN = {"lines": "line", "markers": "marker", "none": "fillcolor", "text": "textfont"}
_UNDERSTOOD = {
    *("type", "mode", "x", "y", "name", "legendgroup", "showlegend", "meta", "visible"),
    *("fill", "text", "textposition", *_DRAWN.values()),
}


class Labels(NamedTuple):
    """``strain`` says how badly they fit: 0 if all are whole and in their own places."""

    texts: list[Text]
    strain: float


def margins(panel: Panel, cell: Box, plot: Box, em: float) -> tuple[float, float, float, float]:
    """The room that the labels of ``plot`` need to its left, top, right and bottom."""
    across, up = _x_labels(panel, plot, em).texts, _y_labels(panel, cell, plot, em).texts
    left = plot.left - min((text.x for text in up), default=plot.left)
    left += len(_y_title(panel, plot, em)) * LINE * em + _GAP * em * bool(panel.y.title)
    left = max(left, plot.left - min((text.x for text in across), default=plot.left))
    right = max((text.box.right for text in across), default=plot.right) - plot.right
    bottom = max((text.box.bottom for text in across), default=plot.bottom) - plot.bottom
    bottom += len(_x_title(panel, plot, em)) * LINE * em + 0.15 * em
    top = len(_title(panel, cell, em)) * LINE * TITLE * em + 0.5 * em
    return left, top, max(right, 0.3 * em), max(bottom, 0.5 * em)


def squared(panel: Panel, room: Box) -> Box:
    """The part of ``room`` that the plot fills."""
    if not panel.square:
        return room
    (x0, x1), (y0, y1) = panel.x.range, panel.y.range
    shape = min(max(abs((x1 - x0) / (y1 - y0)), 1e-3), 1e3)
    wide = min(room.width, room.height * shape)
    left = room.left + (room.width - wide) / 2
    return Box(left, room.top, left + wide, room.top + wide / shape)


def natural_height(panel: Panel, wide: float, em: float) -> float:
    """How tall a cell should be for ``panel``, when the sheet can be as tall as it likes."""
    room = Box(0, 0, max(wide - 4 * em, em), 0.75 * wide)
    plot = squared(panel, room).height if panel.square else max(0.5 * room.width, 7 * em)
    names = 1.2 * em * len(panel.y.ticks or ())
    return max(plot, names) + (3.2 + 1.5 * bool(panel.title)) * em


def strain(panel: Panel, cell: Box, plot: Box, em: float, ambition: float) -> float:
    """How far the panel is from being large enough, of a good shape and fully labelled."""
    wide, high = plot.width / em / ambition, plot.height / em / ambition
    if panel.square:
        side = math.sqrt(wide * high)
        cramped = 1.35 * max(0, math.log(18 / side)) + 2 * max(0, math.log(10 / side))
    else:
        cramped = 2 * max(0, math.log(14 / wide)) + 2 * max(0, math.log(8 / high))
        cramped += max(0, math.log(wide / high / 3.5))
        if (names := len(panel.y.ticks or ())) > 6:  # rows of a chart, each with several marks
            cramped += 2 * max(0, math.log(1.8 * names * em / plot.height))
        else:
            cramped += 2 * max(0, math.log(0.65 * high / wide))
    titles = [_title(panel, cell, em), _x_title(panel, plot, em), _y_title(panel, plot, em)]
    cramped += sum(0.15 * (len(t) - 1) + 0.6 * t[-1].endswith("…") for t in titles if t)
    labels = _x_labels(panel, plot, em), _y_labels(panel, cell, plot, em), _words(panel, plot, em)
    return cramped + sum(each.strain for each in labels)


def furniture(panel: Panel, cell: Box, plot: Box, em: float) -> list[Item]:
    """The grid, the axes and their labels."""
    left, top, right, bottom = plot
    hair = em / FONT_SIZE
    xs = [(at, "grid") for at, _ in ticks(panel.x, plot.width / em / SMALL, True)]
    ys = [(at, "grid") for at, _ in ticks(panel.y, plot.height / em / SMALL, False)]
    for axis, lines in ((panel.x, xs), (panel.y, ys)):
        if axis.zero and not axis.log and 0 < (at := float(share(axis, 0))) < 1:
            lines.append((at, "grey/60"))
        lines.append((0, "grey"))
    rules = [
        *(Rule(Box(x := left + at * plot.width, top, x, bottom), c, hair) for at, c in xs),
        *(Rule(Box(left, y := bottom - at * plot.height, right, y), c, hair) for at, c in ys),
    ]
    across, up = _x_labels(panel, plot, em).texts, _y_labels(panel, cell, plot, em).texts
    below = max((text.box.bottom for text in across), default=bottom) + 0.15 * em
    items: list[Item] = [*sorted(rules, key=lambda rule: rule.colour != "grid"), *across, *up]
    items += lines_at((left + right) / 2, below, _x_title(panel, plot, em), em, align=0.5)

    y_title = _y_title(panel, plot, em)
    start = min((text.x for text in up), default=left) - (_GAP + len(y_title) * LINE) * em
    for row, text in enumerate(y_title):
        foot = (top + bottom + width(text) * em) / 2
        items.append(Text(start + (row * LINE + ASCENT + 0.1) * em, foot, text, em, turned=True))

    title, size = _title(panel, cell, em), TITLE * em
    longest = max((width(text, True) for text in title), default=0) * size
    start, above = min(left, cell.right - longest), top - 0.5 * em - len(title) * LINE * size
    return items + lines_at(start, above, title, size, bold=True)


def contents(panel: Panel, plot: Box, em: float) -> list[Item]:
    """The marks, and the words on top of them."""
    drawn = [trace for trace in _visible(panel) if trace["mode"] != "text"]
    # In a plot that is smaller than on screen, a crowd of markers would hide one another.
    usual = em / FONT_SIZE
    crowded = usual * min(max(math.sqrt(plot.width * plot.height) / em / 24, 0.65), 1)
    is_crowd = any("marker" in trace and len(trace["x"]) > 25 for trace in drawn)
    marks = [
        Mark(t, _placed(t, panel, plot), crowded if is_crowd and "marker" in t else usual, plot)
        for t in drawn
    ]
    return [*marks, *_words(panel, plot, em).texts]


def _visible(panel: Panel) -> Iterator[Trace]:
    for trace in panel.traces:
        odd = trace.keys() - _UNDERSTOOD
        if odd or trace["type"] != "scatter" or _DRAWN.get(trace["mode"]) not in trace:
            what = f"{trace['type']} trace of mode {trace.get('mode')}"
            raise NotImplementedError(f"cannot draw a {what} with {sorted(odd)}")
        if trace.get("visible", True):
            yield trace


def _placed(trace: Trace, panel: Panel, plot: Box) -> Floats:
    x = plot.left + share(panel.x, trace["x"]) * plot.width
    y = plot.bottom - share(panel.y, trace["y"]) * plot.height
    points = np.column_stack([x, y])
    points[~np.isfinite(points).all(axis=1)] = np.nan
    return points.clip(-1e6, 1e6)


def _title(panel: Panel, cell: Box, em: float) -> list[str]:
    return wrap(panel.title, cell.width / em / TITLE, True, most=3)


def _x_title(panel: Panel, plot: Box, em: float) -> list[str]:
    return wrap(panel.x.title, plot.width / em + 0.6, most=2)


def _y_title(panel: Panel, plot: Box, em: float) -> list[str]:
    return wrap(panel.y.title, plot.height / em + 1, most=2)


def _x_labels(panel: Panel, plot: Box, em: float) -> Labels:
    """Names are wrapped to the room between their ticks, or thinned out if that is too little."""
    size = SMALL * em
    found = ticks(panel.x, plot.width / size, True)
    slot = spacing(found) * plot.width / size
    longest = max((width(word) for _, text in found for word in text.split()), default=0)
    stride = max(1, math.ceil((min(longest, 9) + 0.4) / max(slot, 0.01)))
    texts = []
    for at, text in found[::stride]:
        lines = wrap(text, max(slot * stride - 0.39, 1), most=3)
        x, top = plot.left + at * plot.width, plot.bottom + 0.3 * em
        texts += lines_at(x, top, lines, size, "grey", align=0.5)
    return Labels(texts, 1.5 * (stride > 1))


def _y_labels(panel: Panel, cell: Box, plot: Box, em: float) -> Labels:
    size = SMALL * em
    found = ticks(panel.y, plot.height / size, False)
    slot = spacing(found) * plot.height / 1.05
    fitted = min(size, max(slot, 0.75 * size))
    stride = math.ceil(fitted / max(slot, 0.01) - 1e-9)
    texts, cut = [], False
    for at, text in found[::stride]:
        short = shorten(text, 0.45 * cell.width / fitted)
        cut |= short != text
        middle = plot.bottom - at * plot.height
        texts.append(line_at(plot.left - _GAP * em, middle, short, fitted, "grey", align=1))
    return Labels(texts, 1.5 * (stride > 1) + 0.5 * cut + 3 * math.log(size / fitted))


def _words(panel: Panel, plot: Box, em: float) -> Labels:
    """Each label lies wholly inside the plot, and steps aside from those placed before it."""
    texts: list[Text] = []
    boxes: list[Box] = []
    moved = 0.0
    for wanted in _wanted_words(panel, plot, em):
        box, size = wanted.box, wanted.size
        for down in sorted((n / 2 for n in range(5, -6, -1)), key=abs):
            dx = min(max(0, plot.left - box.left + 1), plot.right - box.right - 1)
            dy = min(max(down * 1.1 * size, plot.top - box.top), plot.bottom - box.bottom)
            text = wanted._replace(x=wanted.x + dx, y=wanted.y + dy)
            left, top, end, bottom = text.box
            padded = Box(left - 0.3 * size, top, end + 0.3 * size, bottom)
            if box.height <= plot.height and not any(map(padded.overlaps, boxes)):
                texts.append(text)
                boxes.append(text.box)
                moved += 0.2 * abs(down) + 0.4 * text.text.endswith("…")
                break
        else:
            moved += 0.6  # no room anywhere near
    return Labels(texts, min(moved, 2))


def _wanted_words(panel: Panel, plot: Box, em: float) -> Iterator[Text]:
    for trace in _visible(panel):
        if trace["mode"] != "text":
            continue
        font, (vertical, side) = trace["textfont"], trace["textposition"].split()
        size = font["size"] / FONT_SIZE * SMALL * em
        align = {"right": 0, "center": 0.5, "left": 1}[side]
        drop = {"top": -0.7, "middle": 0, "bottom": 0.7}[vertical] * size
        for (x, y), text in zip(_placed(trace, panel, plot).tolist(), trace["text"], strict=False):
            seen = plot.left - 1 <= x <= plot.right + 1 and plot.top - 1 <= y <= plot.bottom + 1
            if text and seen:
                short = shorten(text, (plot.width - 2) / size)
                x += (0.5 - align) * 0.3 * size
                yield line_at(x, y + drop, short, size, font["color"], align=align)
