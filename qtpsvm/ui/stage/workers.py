"""Running slow work beside the event loop, a step at a time, so that it can be abandoned."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from qtpsvm.errors import InputError

T = TypeVar("T")

# The threads share one interpreter lock, so more of them would only slow the event loop.
QUICK = ThreadPoolExecutor(2, "stage")
"""For the first answer to a move, which somebody's hand is waiting on."""
PATIENT = ThreadPoolExecutor(3, "stage-long")
"""For work with a progress bar, and for downloads."""


async def stepped(
    work: Generator[T, None, None], first: ThreadPoolExecutor = PATIENT
) -> AsyncGenerator[T, None]:
    """The items of ``work``, each computed in a thread. Closing this closes ``work``."""
    pool, step = first, None
    try:
        while True:
            step = pool.submit(next, work, None)
            item = await asyncio.wrap_future(step)
            if item is None:
                return
            yield item
            pool = PATIENT
    finally:
        if step:  # a generator cannot be closed while a thread is inside it
            step.add_done_callback(lambda _: PATIENT.submit(work.close))


def explain(error: Exception) -> str:
    """What to tell the user. A fault of our own goes to the log, never to the screen."""
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("qtpsvm").error("A request failed", exc_info=error)
    return "That did not work, through a fault in this app. Your settings are unchanged."
