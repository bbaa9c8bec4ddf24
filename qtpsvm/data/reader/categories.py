"""Columns of names: the label, and features that hold text."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qtpsvm.arrays import Ints

# Likeliest first.
LABEL_NAMES = (
    *("label", "labels", "target", "class", "classlabel", "outcome", "diagnosis", "survived"),
    *("species", "churn", "response", "result", "y"),
)
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d*|,\d{1,2}|,\d{4,})?(?:e[+-]?\d{1,2})?", re.ASCII)
_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)  # AA, Aa and aa are three values


def squeeze(text: str) -> str:
    """What is left of a name when case and spacing do not count."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).replace("−", "-")


def is_label_name(name: str) -> bool:
    return label_rank(name) < len(LABEL_NAMES)


def label_rank(name: str) -> int:
    name = squeeze(name).replace("_", "")
    return LABEL_NAMES.index(name) if name in LABEL_NAMES else len(LABEL_NAMES)


def identity(value: str) -> tuple[float, str]:
    """Equal for spellings of one value, such as 1 and +1.0; sorts numbers first, by size."""
    text = squeeze(value).removesuffix(".")
    if _NUMBER.fullmatch(text) and len(text) < 30:
        return float(text.replace(",", ".")), ""
    if _GENOTYPE.fullmatch(value.strip()):
        return np.inf, f"{text} {value.strip()}"
    return np.inf, re.sub(r"\d+", lambda digits: f"{digits[0]:0>12}{len(digits[0])}", text)


@dataclass(frozen=True)
class Categories:
    values: list[str]  # in order, each in its commonest spelling
    codes: Ints  # an index into values for each row, or −1 where the cell is null
    merged: dict[str, list[str]]  # value → its other spellings


def categorise(cells: pa.Array, exact: bool = False) -> Categories:
    counts = pc.value_counts(cells.drop_null()).to_pylist()
    spellings: dict[tuple[float, str, str], list[str]] = defaultdict(list)
    for entry in sorted(counts, key=lambda entry: -entry["counts"]):
        value = entry["values"]
        spellings[(*identity(value), value if exact else "")].append(value)
    groups = [spellings[key] for key in sorted(spellings)]
    written = pa.array([spelling for group in groups for spelling in group], pa.string())
    code_of = np.array([code for code, group in enumerate(groups) for _ in group] + [-1])
    codes = code_of[pc.index_in(cells, written).fill_null(-1).to_numpy()]
    merged = {group[0]: group[1:] for group in groups if group[1:]}
    return Categories([group[0] for group in groups], codes, merged)
