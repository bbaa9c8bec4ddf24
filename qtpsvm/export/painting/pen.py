"""Drawing items with a Matplotlib renderer, as plotly.js draws them on screen."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import NDArray

from qtpsvm.arrays import Floats
from qtpsvm.export.painting import lettering
from qtpsvm.export.painting.items import Box, Item, Mark, Maths, Rule, Shade, Text
from qtpsvm.export.painting.maths import typeset
from qtpsvm.figures.theme import DASHES, rgba

Colour = tuple[float, float, float, float]


def _polygon(*corners: tuple[float, float]) -> Path:
    return Path([*corners, corners[0]], closed=True)


_ARM = ((1.2, 0.4), (0.4, 0.4), (0.4, 1.2))
_CROSS = _polygon(
    *_ARM, *((-y, x) for x, y in _ARM), *((-x, -y) for x, y in _ARM), *((y, -x) for x, y in _ARM)
)
SYMBOLS = {
    "circle": Path.unit_circle(),
    "square": _polygon((1, 1), (-1, 1), (-1, -1), (1, -1)),
    "diamond": _polygon((1.3, 0), (0, 1.3), (-1.3, 0), (0, -1.3)),
    "triangle-up": _polygon((-1.15, -0.7), (1.15, -0.7), (0, 1.2)),
    "star": Path.unit_regular_star(5, 0.382).transformed(Affine2D().scale(1.4)),
    "x": _CROSS.transformed(Affine2D().rotate_deg(45)),
}
"""The screen's markers, at a radius of 1."""


def colour(name: str, theme: str, words: bool = False) -> Colour:
    red, green, blue, opacity = rgba(name, theme, words)
    return red / 255, green / 255, blue / 255, opacity


_NUMERALS = set("0123456789.+−±% ")


class Pen:
    """A ``hurried`` pen builds numbers from stored outlines, which is quick for a moving table."""

    def __init__(
        self, renderer: RendererBase, height: float, theme: str, hurried: bool = False
    ) -> None:
        self.renderer, self.theme, self.hurried = renderer, theme, hurried
        self.unit = float(np.asarray(renderer.points_to_pixels(1.0)))
        self.to_canvas = Affine2D().translate(0, -height).scale(self.unit, -self.unit)

    def draw(self, items: Sequence[Item]) -> None:
        for item in items:
            context = self.renderer.new_gc()
            context.set_linewidth(0)
            context.set_snap(isinstance(item, Rule | Shade))
            match item:
                case Text():
                    self._text(context, item)
                case Maths():
                    self._maths(context, item)
                case Rule(ends, name, width):
                    self._stroke(context, np.reshape(ends, (2, 2)), name, width)
                case Shade(Box(left, top, right, bottom), name):
                    corners = (left, top), (right, top), (right, bottom), (left, bottom)
                    self._fill(
                        context, _polygon(*corners), self.to_canvas, colour(name, self.theme)
                    )
                case Mark():
                    self._mark(context, item)
            context.restore()

    def _text(self, context: GraphicsContextBase, text: Text) -> None:
        ink = colour(text.colour, self.theme, True)
        context.set_foreground(ink, isRGBA=True)
        along = 0.0
        for run in lettering.runs(text.text, text.bold):
            drop = lettering.SUBSCRIPT_DROP * text.size * run.lowered
            place = (
                (text.x + drop, text.y - along) if text.turned else (text.x + along, text.y + drop)
            )
            x, y = self.to_canvas.transform(place)
            size = text.size * (lettering.SUBSCRIPT if run.lowered else 1)
            if self.hurried and not text.turned and set(run.text) <= _NUMERALS:
                scaled = Affine2D().scale(size * self.unit).translate(x, y)
                self._fill(context, _numerals(run.text, run.font), scaled, ink)
            elif run.text.strip():
                if self.renderer.flipy():
                    y = self.renderer.get_canvas_width_height()[1] - y
                font = _font(run.font, size)
                self.renderer.draw_text(context, x, y, run.text, font, 90 * text.turned)
            along += run.width * text.size

    def _maths(self, context: GraphicsContextBase, maths: Maths) -> None:
        place = Affine2D().scale(maths.size, -maths.size).translate(maths.x, maths.y)
        for name, outline in typeset(maths.latex).outlines.items():
            ink = colour(name or maths.colour, self.theme, True)
            self._fill(context, outline, place + self.to_canvas, ink)

    def _mark(self, context: GraphicsContextBase, mark: Mark) -> None:
        trace, points = mark.trace, mark.points
        if np.isnan(points).all():
            return
        if mark.clip:
            left, top, right, bottom = mark.clip
            context.set_clip_rectangle(
                Bbox(self.to_canvas.transform([(left, bottom), (right, top)]))
            )
        if line := trace.get("line"):
            width = line["width"] * mark.scale
            if dashes := DASHES[line["dash"]]:
                context.set_dashes(0, [length * max(width, 2 * mark.scale) for length in dashes])
            self._stroke(context, points, line["color"], width)
        elif "marker" in trace:
            self._markers(context, mark)
        else:
            self._fill(
                context, _rings(points), self.to_canvas, colour(trace["fillcolor"], self.theme)
            )

    def _stroke(
        self, context: GraphicsContextBase, points: Floats, name: str, width: float
    ) -> None:
        context.set_foreground(colour(name, self.theme), isRGBA=True)
        context.set_linewidth(width)
        self.renderer.draw_path(context, Path(points), self.to_canvas)

    def _fill(self, context: GraphicsContextBase, path: Path, transform: Any, ink: Colour) -> None:
        context.set_foreground(ink, isRGBA=True)
        self.renderer.draw_path(context, path, transform, ink)

    def _markers(self, context: GraphicsContextBase, mark: Mark) -> None:
        marker = mark.trace["marker"]
        shape, hollow, _ = marker["symbol"].partition("-open")
        face = None if hollow else colour(marker["color"], self.theme)
        edge = colour(marker["color"] if hollow else marker["line"]["color"], self.theme)
        context.set_foreground(edge, isRGBA=True)
        context.set_linewidth(marker["line"]["width"] * mark.scale)
        points = mark.points
        sizes = np.broadcast_to(marker["size"], len(points))
        seen = ~np.isnan(points[:, 0]) & (sizes > 0)
        # Markers of one size are stamped from one outline, so sizes go in steps too small to see.
        steps = np.round(np.nan_to_num(sizes) * 4) / 4
        centres = self.to_canvas.transform(points)
        for size in np.unique(steps[seen])[::-1]:
            outline = Affine2D().scale(size / 2 * mark.scale * self.unit)
            places = Path(centres[seen & (steps == size)])
            self.renderer.draw_markers(
                context, SYMBOLS[shape], outline, places, IdentityTransform(), face
            )


@lru_cache(maxsize=256)
def _font(path: str, size: float) -> FontProperties:
    return FontProperties(fname=path, size=size)


@lru_cache(maxsize=256)
def _glyph(character: str, path: str) -> tuple[Floats, NDArray[np.uint8], float]:
    """An outline's points and codes, and its advance, in ems."""
    font = get_font(path)
    font.set_size(100, 72)
    font.load_char(ord(character), LoadFlags.NO_HINTING)
    points, codes = font.get_path()
    return points / 100, codes.astype(np.uint8), lettering.advance(path, character)


def _numerals(text: str, path: str) -> Path:
    outlines, codes, advances = zip(*(_glyph(character, path) for character in text), strict=True)
    points = np.concatenate(outlines)
    points[:, 0] += np.repeat(np.cumsum([0, *advances[:-1]]), list(map(len, codes)))
    return Path(points, np.concatenate(codes))


def _rings(points: Floats) -> Path:
    """One path of closed rings. Filling it by winding makes a reversed ring a hole."""
    points = np.vstack([points, [np.nan, np.nan]])
    gap = np.isnan(points[:, 0])
    after_gap = np.roll(gap, 1)
    codes = np.where(gap, Path.CLOSEPOLY, np.where(after_gap, Path.MOVETO, Path.LINETO))
    keep = ~(gap & after_gap)
    return Path(np.nan_to_num(points[keep]), codes[keep])
