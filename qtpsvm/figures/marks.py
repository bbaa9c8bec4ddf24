"""Everything that a panel can hold. Each mark is a Plotly scatter trace; NaN breaks a line.

Colours are names from ``theme``, with an optional opacity in per cent: ``"blue"``, ``"red/20"``.
``name`` labels a mark's numbers in a CSV. With a ``key`` it is also in the legend, where one click
hides every mark of that key. A ``grip`` can be dragged: in ``"xy"``, or along ``"x"`` alone.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qtpsvm.arrays import Floats
from qtpsvm.figures.model import Trace

FONT_SIZE = 14
NOTHING = np.array([np.nan])


def line(
    x: ArrayLike, y: ArrayLike, colour: str, width: float = 3, dash: str = "solid", **tags: Any
) -> Trace:
    style = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return _trace(x, y, "lines", **tags) | {"line": style}


def dots(
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    size: float | Floats = 8,
    symbol: str = "circle",
    edge: str | None = None,
    **tags: Any,
) -> Trace:
    """Symbols: circle, square, diamond, triangle-up, star or x, and each with ``-open``."""
    marker: dict[str, Any] = {"color": colour, "size": size, "symbol": symbol, "opacity": 1}
    if isinstance(size, np.ndarray) and not len(size):
        marker["size"] = np.zeros(1)
    marker["line"] = {"color": edge or colour, "width": 1.5 if edge or "open" in symbol else 0}
    return _trace(x, y, "markers", **tags) | {"marker": marker}


def area(x: ArrayLike, y: ArrayLike, colour: str, **tags: Any) -> Trace:
    """Filled rings, divided by NaN. A ring that runs the other way round is a hole."""
    return _trace(x, y, "none", **tags) | {"fill": "toself", "fillcolor": colour}


def words(
    x: ArrayLike,
    y: ArrayLike,
    texts: Sequence[str],
    colour: str = "ink",
    where: str = "middle center",
    size: float = FONT_SIZE,
    **tags: Any,
) -> Trace:
    """``where`` is the side of its point that each text lies on, such as ``"top right"``."""
    font = {"color": colour, "size": size}
    style = {"text": list(texts) or [""], "textposition": where, "textfont": font}
    return _trace(x, y, "text", **tags) | style


def arrow(tail: Floats, tip: Floats, colour: str, head: float, **tags: Any) -> Trace:
    """An arrow in a square panel, with a head at most ``head`` long in the data's units."""
    shaft = tip - tail
    length = float(np.hypot(*shaft))
    back = -shaft * min(head / length, 0.5) if length else shaft
    side = 0.45 * np.array([-back[1], back[0]])
    x, y = pieces([np.array([tail, tip]), np.array([tip + back + side, tip, tip + back - side])])
    return line(x, y, colour, 3, **tags)


def xy(points: ArrayLike) -> tuple[Floats, Floats]:
    """One point, or rows of them, as an x and a y."""
    x, y = np.reshape(points, (-1, 2)).T
    return x, y


def pieces(paths: Iterable[ArrayLike]) -> tuple[Floats, Floats]:
    """Paths of (x, y) rows as one x and one y, with NaN between them."""
    gap = np.full((1, 2), np.nan)
    parts = [part for path in paths for part in (np.asarray(path, dtype=float), gap)]
    return xy(np.concatenate(parts[:-1] or [gap]))


def box(x0: float, x1: float, y0: float, y1: float) -> list[tuple[float, float]]:
    """A rectangle, as a ring for :func:`pieces`."""
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]


def _trace(
    x: ArrayLike, y: ArrayLike, mode: str, name: str = "", key: str = "", grip: str = ""
) -> Trace:
    xs, ys = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    if not xs.size:  # Plotly drops an empty trace, which would force a full redraw
        xs = ys = NOTHING
    trace = {"type": "scatter", "mode": mode, "x": xs, "y": ys, "showlegend": bool(key and name)}
    return trace | {k: v for k, v in (("name", name), ("legendgroup", key), ("meta", grip)) if v}
