"""Sheets as files and as frames."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from threading import RLock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray

from qtpsvm.export.painting.items import Box, Shade, Sheet
from qtpsvm.export.painting.pen import Pen
from qtpsvm.export.presets import Background

Pixels = NDArray[np.uint8]
"""(height, width, 4): red, green, blue and opacity."""

_SETTINGS: Any = {
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "pdf.use14corefonts": False,
    "svg.fonttype": "path",
    "svg.hashsalt": "qtpsvm",  # the same link gives the same bytes
    "savefig.bbox": None,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "text.hinting": "no_hinting",  # so that text is as wide as it was measured
}
_LOCK = RLock()


@contextmanager
def _drawing() -> Iterator[None]:
    """Matplotlib's settings belong to the whole process, so threads take turns."""
    with _LOCK, matplotlib.rc_context(_SETTINGS):
        yield


class _SheetArtist(Artist):
    def __init__(self, sheet: Sheet, background: Background) -> None:
        super().__init__()
        self.sheet, self.background = sheet, background

    def draw(self, renderer: RendererBase) -> None:
        sheet = self.sheet
        pen = Pen(renderer, sheet.height, self.background.theme)
        pen.draw([*_paper(sheet, self.background), *sheet.under, *sheet.over])


def _paper(sheet: Sheet, background: Background) -> list[Shade]:
    return (
        [] if background.clear else [Shade(Box(-2, -2, sheet.width + 2, sheet.height + 2), "paper")]
    )


def vector(sheet: Sheet, background: Background, kind: str, metadata: dict[str, Any]) -> bytes:
    """``kind`` is ``"svg"`` or ``"pdf"``."""
    from matplotlib.figure import Figure  # slow to import, and pixels do without it

    file = BytesIO()
    with _drawing():
        figure = Figure((sheet.width / 72, sheet.height / 72), frameon=False)
        figure.add_artist(_SheetArtist(sheet, background))
        figure.savefig(file, format=kind, metadata=metadata)
    return file.getvalue()


def frames(sheets: Sequence[Sheet], background: Background, width: int) -> Iterator[Pixels]:
    """Each sheet ``width`` pixels wide. What all of them have in common is drawn only once."""
    unit = width / sheets[0].width
    height = 2 * round(max(sheet.height for sheet in sheets) * unit / 2)  # video needs it even
    renderer = RendererAgg(width, height, 72 * unit)
    pen = Pen(renderer, height / unit, background.theme, hurried=len(sheets) > 1)
    common = set(sheets[0].under).intersection(*(sheet.under for sheet in sheets[1:]))
    with _drawing():
        renderer.clear()
        pen.draw(_paper(sheets[0]._replace(height=height / unit), background))
        pen.draw([item for item in sheets[0].under if item in common])
    pixels = np.asarray(renderer.buffer_rgba())
    backdrop = pixels.copy()
    for sheet in sheets:
        pixels[:] = backdrop
        with _drawing():
            pen.draw([*(item for item in sheet.under if item not in common), *sheet.over])
        yield pixels.copy()
