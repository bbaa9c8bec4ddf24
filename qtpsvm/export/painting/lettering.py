"""Measuring and wrapping plain text, and finding a font for each character. Widths are in ems."""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from matplotlib import get_data_path
from matplotlib.font_manager import fontManager, get_font
from matplotlib.ft2font import FT2Font, LoadFlags

from qtpsvm.figures.text import END, SUB

LINE = 1.3
"""From one baseline to the next."""
ASCENT, DESCENT = 0.78, 0.24
SUBSCRIPT, SUBSCRIPT_DROP = 0.74, 0.18
UNKNOWN = "\N{REPLACEMENT CHARACTER}"

_SHIPPED = Path(get_data_path(), "fonts", "ttf")


class Run(NamedTuple):
    """A stretch of text in one font."""

    text: str
    font: str
    lowered: bool
    width: float


@lru_cache(maxsize=8192)
def runs(text: str, bold: bool = False) -> tuple[Run, ...]:
    letters, lowered = [], False
    for character in unicodedata.normalize("NFC", text):
        if character in (SUB, END):
            lowered = character == SUB
        else:
            letters.append((*_letter(character, bold), lowered))
    found = []
    for (font, low), group in groupby(letters, lambda letter: (letter[1], letter[3])):
        characters, _, advances, _ = zip(*group, strict=True)
        found.append(Run("".join(characters), font, low, sum(advances) * (SUBSCRIPT if low else 1)))
    return tuple(found)


@lru_cache(maxsize=8192)
def width(text: str, bold: bool = False) -> float:
    return sum(run.width for run in runs(text, bold))


def shorten(text: str, room: float, bold: bool = False) -> str:
    """``text``, or as much of it as fits with an ellipsis."""
    if width(text, bold) <= room:
        return text
    return text[: _fitting(text, room - width("…", bold), bold)].rstrip() + "…"


def wrap(text: str, room: float, bold: bool = False, most: int = 99) -> list[str]:
    """At most ``most`` lines. A word that is longer than a line is broken."""
    lines: list[str] = []
    rest = text.strip()
    while rest and width(rest, bold) > room and len(lines) < most - 1:
        fits = max(_fitting(rest, room, bold), 1)
        spaces = [i for i, character in enumerate(rest[: fits + 1]) if character == " "]
        # If there is a choice, a symbol stays with its value, and a bracket in one piece.
        good = [i for i in spaces if rest[i - 1] not in "=±" and rest[i + 1] not in "=±·"]
        outside_brackets = [i for i in good if rest.count("(", 0, i) <= rest.count(")", 0, i)]
        cut = (outside_brackets or good or spaces or [fits])[-1]
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return [*lines, shorten(rest, room, bold)] if rest else lines


def _fitting(text: str, room: float, bold: bool) -> int:
    """How many characters of ``text`` fit."""
    scale = 1.0
    for count, character in enumerate(text):
        scale = {SUB: SUBSCRIPT, END: 1.0}.get(character, scale)
        room -= scale * width(character, bold)
        if room < 0:
            return count
    return len(text)


@lru_cache(maxsize=8192)
def _letter(character: str, bold: bool) -> tuple[str, str, float]:
    """What is drawn for ``character``, the file of its font, and its advance."""
    kind = unicodedata.category(character)
    if kind in ("Cc", "Zl", "Zp"):
        character = " "
    usual = str(_SHIPPED / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"))
    if get_font(usual).get_char_index(ord(character)):
        return character, usual, advance(usual, character)
    if kind == "Cf":  # invisible anyway
        return "", usual, 0.0
    for path in _other_fonts() if kind not in ("Co", "Cs", "Cn") else ():
        try:
            font = FT2Font(path)
            if font.scalable and font.get_char_index(ord(character)):
                return character, path, advance(path, character)
        except (OSError, RuntimeError):  # removed since Matplotlib listed it, or only bitmaps
            continue
    return _letter(UNKNOWN, bold)


def advance(path: str, character: str) -> float:
    font = get_font(path)  # each thread has its own
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


@cache
def _other_fonts() -> list[str]:
    """The fonts that come with Matplotlib, so that computers agree; then the installed ones."""
    installed = sorted(
        (font.style != "normal", font.weight != 400, "Sans" not in font.name, str(font.fname))
        for font in fontManager.ttflist
        if Path(font.fname).parent != _SHIPPED
        and "lastresort" not in font.name.lower().replace(" ", "")
    )
    shipped = [str(_SHIPPED / name) for name in ("DejaVuSans.ttf", "STIXGeneral.ttf")]
    return list(dict.fromkeys([*shipped, *(entry[-1] for entry in installed)]))
