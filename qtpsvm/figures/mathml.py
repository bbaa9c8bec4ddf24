"""LaTeX as MathML, which browsers typeset by themselves, with a tooltip on each symbol."""

import re
import unicodedata
from functools import lru_cache
from xml.etree import ElementTree

from latex2mathml.converter import convert

from qtpsvm.figures import theme
from qtpsvm.figures.glossary import GLOSSARY

_SUBSCRIPTS = str.maketrans("0123k", "₀₁₂₃ₖ")
COLOURED = re.compile(r"\\textcolor\{(\w+)\}")


@lru_cache(maxsize=1024)
def mathml(latex: str, background: str) -> str:
    """``latex`` must be our own text: the result goes into the page as markup."""
    if not latex:
        return ""
    coloured = COLOURED.sub(lambda m: rf"\textcolor{{{theme.css(m[1], background, True)}}}", latex)
    root = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", convert(coloured)))
    _explain(root)
    return ElementTree.tostring(root, encoding="unicode")


def _explain(element: ElementTree.Element) -> None:
    symbol = _letters(element) if element.tag in ("mi", "mo") else ""
    if element.tag in ("msub", "msubsup"):
        symbol = _letters(element[0]) + _letters(element[1]).translate(_SUBSCRIPTS)
    in_a_word = element.get("mathvariant") == "normal" and symbol.isascii()  # as in “mean”
    if symbol in GLOSSARY and not in_a_word:
        element.set("data-tip", GLOSSARY[symbol])
        return
    for child in element[:1] if element.tag == "msub" else element:
        _explain(child)


def _letters(element: ElementTree.Element) -> str:
    return unicodedata.normalize("NFC", "".join(element.itertext()))
