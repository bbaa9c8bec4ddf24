"""Where an axis has its ticks, and what they say."""

import math
from functools import lru_cache

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from qtpsvm.arrays import Floats
from qtpsvm.export.painting.lettering import width
from qtpsvm.figures.model import Axis
from qtpsvm.figures.text import number

Ticks = tuple[tuple[float, str], ...]
"""Each tick's share of the way along its axis, and its label."""

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def share(axis: Axis, values: ArrayLike) -> Floats:
    """0 at the start of the axis and 1 at its end."""
    points, (first, last) = np.asarray(values, dtype=float), axis.range
    if axis.log:
        points = np.log10(np.maximum(points, 1e-300))
        first, last = math.log10(first), math.log10(last)
    return (points - first) / ((last - first) or 1)


def ticks(axis: Axis, length: float, across: bool) -> Ticks:
    """The ticks of an axis that is ``length`` ems long."""
    if axis.ticks is not None:
        return _within(axis, dict(axis.ticks))
    most = min(max(int(length / (3.2 if across else 2.1)), 2), 8)
    for count in range(most, 0, -1):
        found = _round_ticks(*axis.range, axis.log, axis.whole, count)
        needed = max((width(text) for _, text in found), default=0) + 0.8 if across else 1.3
        if spacing(found) * length >= needed:
            break
    return found


def spacing(found: Ticks) -> float:
    """The least distance between two ticks, as a share of the axis."""
    return min((found[i][0] - found[i - 1][0] for i in range(1, len(found))), default=1.0)


@lru_cache(maxsize=1024)
def _round_ticks(first: float, last: float, log: bool, whole: bool, count: int) -> Ticks:
    low, high = sorted((first, last))
    if log and high / low >= 10:
        powers = range(math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9) + 1)
        stride = math.ceil(len(powers) / count)
        labels = {10.0**p: _power(p) for p in powers if p % stride == 0}
    else:
        values = MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high)
        step, largest = values[1] - values[0], np.abs(values).max()
        decimals = max(0, -math.floor(math.log10(step) + 1e-6))
        digits = math.floor(math.log10(largest)) - math.floor(math.log10(step) + 1e-6) + 1
        form = f".{decimals}f" if 1e-4 <= largest < 1e6 else f".{digits}g"
        labels = {float(v): number(v, form) if abs(v) > step / 2 else "0" for v in values}
    return _within(Axis("", (first, last), log), labels)


def _power(power: int) -> str:
    return f"{10.0**power:g}" if abs(power) <= 2 else "10" + str(power).translate(_RAISED)


def _within(axis: Axis, labels: dict[float, str]) -> Ticks:
    placed = zip(share(axis, list(labels)).tolist(), labels.values(), strict=True)
    return tuple(sorted((at, text) for at, text in placed if -1e-9 <= at <= 1 + 1e-9))
