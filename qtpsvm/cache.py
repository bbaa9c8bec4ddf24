"""Caches shared by all users, bounded in memory and in their number of entries."""

from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast

import cachetools
import numpy as np
from cachetools.keys import hashkey

P = ParamSpec("P")
T = TypeVar("T")

OVERHEAD = 200
"""Bytes allowed for each Python object, beside the contents of arrays."""


def cached(
    megabytes: float, key: Callable[..., Hashable] = hashkey, entries: int = 128
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Remember a pure function's latest results. Callers must not change what they get."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        room = int(megabytes * 1e6)
        store: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(
            room, getsizeof=lambda value: max(footprint(value), room // entries)
        )
        return cast(Callable[P, T], cachetools.cached(store, key, Lock())(function))

    return decorate


def footprint(value: object) -> int:
    """Roughly the bytes that ``value`` keeps alive. A long list is judged by its first item."""
    if isinstance(value, np.ndarray):
        return OVERHEAD + value.nbytes
    if isinstance(value, list) and len(value) > 20:
        return len(value) * footprint(value[0])
    if isinstance(value, list | tuple):
        return OVERHEAD + sum(map(footprint, value))
    if isinstance(value, dict):
        return footprint(tuple(value.values()))
    return footprint(vars(value)) if is_dataclass(value) else 50
