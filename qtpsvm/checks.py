"""Checks of numeric parameters, which reject a bad one by name."""

import math
from numbers import Real

from qtpsvm.errors import InputError


def require(
    name: str, value: object, low: float = 0, high: float = math.inf, *, strict: bool = False
) -> None:
    """Raise unless ``value`` is a finite number from ``low`` (above it if strict) to ``high``."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if math.isfinite(number) and low <= number <= high and not (strict and number == low):
            return
    wanted = f"above {low:g}" if strict else f"of at least {low:g}"
    if high < math.inf:
        wanted += f" and at most {high:g}"
    raise InputError(f"{name} must be a finite number {wanted}; got {value!r}.")
