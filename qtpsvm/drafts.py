"""Writing a file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from qtpsvm.errors import InputError


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A place beside ``path`` to write in, so that ``path`` is replaced in one step or not at all."""
    try:
        with TemporaryDirectory(prefix=".qtpsvm-", dir=path.parent) as folder:
            yield Path(folder, "draft")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None
