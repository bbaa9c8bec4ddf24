"""The typeset formula, read as arithmetic, gives the reference values."""

import csv
import re
from pathlib import Path

import pytest

from qtpsvm.links import open_link

ROWS = list(csv.DictReader((Path(__file__).parents[1] / "reference/losses.csv").open()))
NAMES = ("theta1", "theta2", "delta", "tau", "u")


def evaluate(latex, row):
    text = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"((\1)/(\2))", latex.replace("_", ""))
    text = re.sub(r"\\?(theta\d|delta|tau|u)", lambda name: f"({row[name[1]]})", text)
    text = text.replace("[", "(").replace("]", ")").replace("^", "**").replace(r"\le", "<=1e-12+")
    return eval(re.sub(r"(?<=[\d)])\(", "*(", text).replace(r"\text{otherwise}", "True"))


@pytest.mark.parametrize("key", ["qtp", "htp"])
def test_the_first_line_that_holds_is_lit_and_has_the_reference_value(key):
    for row in (row for row in ROWS if -2 <= float(row["u"]) <= 4):  # the probe's range
        view = open_link(f"/losses?formula={key}&" + "&".join(f"{n}={row[n]}" for n in NAMES))
        assert view.problems == []
        holding = next(line for line in view.figure().formula[1:] if evaluate(line.condition, row))
        assert holding.lit
        assert evaluate(holding.latex, row) == pytest.approx(float(row[key]), abs=1e-12)
