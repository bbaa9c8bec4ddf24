"""Showing a long computation as it goes, without redrawing after every small piece."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from time import monotonic
from typing import TypeVar

from qtpsvm.figures.model import Figure

Job = TypeVar("Job")
T = TypeVar("T")

INTERVAL = 0.12
"""Seconds between partial figures. Work that is cached ends sooner, and shows none."""


def growing(
    jobs: Sequence[Job], work: Callable[[Job], T], draw: Callable[[list[T]], Figure]
) -> Iterator[Figure]:
    """Do each job in turn, drawing the results so far now and then, and all of them at the end."""
    done: list[T] = []
    shown = monotonic()
    for job in jobs:
        done.append(work(job))
        if monotonic() - shown > INTERVAL and len(done) < len(jobs):
            yield replace(draw(done), progress=len(done) / len(jobs))
            shown = monotonic()
    yield draw(done)
