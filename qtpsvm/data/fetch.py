"""Download the data sets that do not ship with the package."""

import csv
import time
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

import numpy as np

from qtpsvm.data import catalogue
from qtpsvm.data.dataset import Dataset
from qtpsvm.data.sources import CATALOGUE, Source
from qtpsvm.drafts import draft_of
from qtpsvm.errors import InputError

MAX_BYTES = 2_000_000
MAX_SECONDS = 30.0
SILENCE_SECONDS = 10.0


def downloadable() -> list[str]:
    """The names that ``fetch`` takes."""
    return [key for key, source in CATALOGUE.items() if source.url]


def fetch(key: str) -> Path:
    """Download a data set, check it and store it. The file appears whole or not at all."""
    source = CATALOGUE.get(key)
    if source is None or source.url is None:
        raise InputError(
            f"There is no download called {key[:40]!r}. Choose from {', '.join(downloadable())}."
        )
    try:
        data = _recognise(source, _download(source.url))
    except InputError as error:
        raise InputError(
            f"{source.title} could not be downloaded. {error} "
            f"Try again later, or {catalogue.by_hand(key)}"
        ) from None
    path = catalogue.home(key)
    try:
        _store(data, path)
    except (OSError, InputError) as error:
        raise InputError(
            f"{source.title} could not be saved. {str(error).rstrip('.')}. "
            f"Set {catalogue.VARIABLE} to a folder that you can write to."
        ) from None
    return path


def _download(url: str) -> bytes:
    deadline = time.monotonic() + MAX_SECONDS
    content = bytearray()
    try:
        request = Request(url, headers={"User-Agent": "qtpsvm"})
        with urlopen(request, timeout=SILENCE_SECONDS) as response:
            # read1 returns whatever has arrived, so a slow trickle still meets the deadline.
            while chunk := response.read1(65536):
                content += chunk
                if len(content) > MAX_BYTES:
                    raise InputError("The server sent far more than the data set holds.")
                if time.monotonic() > deadline:
                    raise InputError(f"It took more than {MAX_SECONDS:g} seconds.")
            if response.length:
                raise InputError("The connection was cut off part of the way through.")
    except (OSError, HTTPException) as error:
        raise InputError(f"The request failed ({getattr(error, 'reason', error)}).") from None
    return bytes(content)


def _recognise(source: Source, content: bytes) -> Dataset:
    """Judge by content, because publishers change line endings and number formats."""
    wrong = "The server sent something other than the data set."
    try:
        data = catalogue.parse(source, content)
    except InputError as error:
        raise InputError(f"{wrong} {error}") from None
    for (label, count), sums in zip(source.class_counts.items(), source.class_sums, strict=True):
        rows = data.X[data.y == label]
        if len(rows) != count or not np.allclose(rows.sum(axis=0), sums, rtol=1e-6, atol=0):
            raise InputError(f"{wrong} The rows of class {label} differ from the published ones.")
    return data


def _store(data: Dataset, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(path) as draft:
        with draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*data.feature_names, catalogue.LABEL])
            writer.writerows([*x, y] for x, y in zip(data.X.tolist(), data.y, strict=True))
        draft.replace(path)
