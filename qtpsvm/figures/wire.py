"""Sending a description to the browser as the few changes from the one before."""

import base64
import json
from typing import Any

import numpy as np

Change = tuple[list[str | int], Any]
"""A path into the description, and what now stands there."""


def changes(old: Any, new: Any) -> list[Change]:
    """What ``applyChanges`` in ``figure.js`` needs to turn ``old`` into ``new``."""
    found: list[Change] = []
    _compare(old, new, [], found)
    return found


def _compare(old: Any, new: Any, path: list[str | int], found: list[Change]) -> None:
    kind = type(new)
    if type(old) is not kind:
        found.append((path, new))
    elif kind is dict and old.keys() == new.keys():
        for key, value in new.items():
            if old[key] is not value:
                _compare(old[key], value, [*path, key], found)
    elif kind is list and len(old) == len(new):
        for index, value in enumerate(new):
            if old[index] is not value:
                _compare(old[index], value, [*path, index], found)
    elif kind is np.ndarray:
        if old.tobytes() != new.tobytes():
            found.append((path, new))
    elif kind is dict or kind is list or old != new:
        found.append((path, new))


def pack(message: dict[str, Any]) -> str:
    """JSON in which each array is ``{"$": i}``: the i-th of ``arrays``, float32 in base 64."""
    arrays: dict[str, int] = {}

    def refer(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        data = base64.b64encode(value.clip(-1e30, 1e30).astype("<f4").tobytes()).decode()
        return {"$": arrays.setdefault(data, len(arrays))}

    body = json.dumps(
        message, default=refer, allow_nan=False, ensure_ascii=False, separators=(",", ":")
    )
    return f'{{"arrays":{json.dumps(list(arrays))},"message":{body}}}'
