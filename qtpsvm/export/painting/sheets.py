"""From figures to sheets: choosing what goes on them, and laying that out."""

from collections.abc import Sequence
from dataclasses import replace

from qtpsvm.export.painting import layout
from qtpsvm.export.painting.items import Sheet
from qtpsvm.export.painting.layout import Content
from qtpsvm.export.parts import alone, cell_keys
from qtpsvm.export.presets import Preset
from qtpsvm.figures.model import Figure, Note


def content(figure: Figure, part: str = "", caption: str = "") -> Content:
    """The whole of ``figure``, or its cell ``part`` alone."""
    figure = alone(figure, part)
    notes = [note for note in figure.notes if note.warning or not cell_keys(figure)]
    notes += [Note(caption)] * bool(caption)
    return Content(
        replace(figure, notes=notes), [t for t in figure.legend if t.get("visible", True)]
    )


def sheets(contents: Sequence[Content], preset: Preset) -> tuple[list[Sheet], list[str]]:
    """A sheet for each, and the keys of any cells for which the preset has no room."""
    shapes = [(repr(content.figure.rows), *cell_keys(content.figure)) for content in contents]
    plans = {
        shape: layout.plan([c for c, s in zip(contents, shapes, strict=True) if s == shape], preset)
        for shape in set(shapes)
    }
    left_out = {key for (_, *keys), plan in plans.items() for key in keys if key not in plan.boxes}
    laid_out = [layout.sheet(c, plans[s]) for c, s in zip(contents, shapes, strict=True)]
    return laid_out, sorted(left_out)
