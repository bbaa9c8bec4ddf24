"""Results as CSV and LaTeX. Whatever a user named a data set stays text in both."""

import csv
import io
import math
from collections.abc import Callable

from qtpsvm.experiments.intervals import Estimate
from qtpsvm.experiments.published import COLUMNS
from qtpsvm.experiments.results import Cell, Results
from qtpsvm.figures.text import as_cell, number
from qtpsvm.models import MODELS

FORMS = {"accuracy": ".2f", "seconds": ".5f", "auc": ".4f"}
HEADINGS = {"accuracy": "Accuracy (%)", "seconds": "Seconds a fit", "auc": "AUC"}

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def as_csv(results: Results) -> str:
    """One row for each finished cell, spelled as in the published tables."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["paper_name", "noise", "model", *COLUMNS.values()])
    for cell in results.cells.values():
        name = as_cell(" ".join(results.names[cell.key].split()))
        means = [format(cell.mean(measure), FORMS[measure]) for measure in COLUMNS]
        writer.writerow([name, f"{cell.noise:g}", MODELS[cell.model].name, *means])
    return out.getvalue()


def as_latex(results: Results) -> str:
    """A table for each measure, as in the paper. It needs no package."""
    return "\n".join(_latex_table(results, measure) for measure in COLUMNS)


WRITERS: dict[str, Callable[[Results], str]] = {".csv": as_csv, ".tex": as_latex}


def plus_minus(estimate: Estimate, form: str) -> str:
    """``75.6 ± 3.1``, or the mean alone where there is no interval."""
    mean = number(estimate.mean, form)
    return mean if math.isnan(estimate.half) else f"{mean} ± {estimate.half:{form.lstrip('+')}}"


def percent(noise: float) -> str:
    return f"{100 * noise:g}%"


def _latex_table(results: Results, measure: str) -> str:
    protocol = results.protocol
    header = ["Data set", "Noise", *(MODELS[model].name for model in protocol.models)]
    lines = [" & ".join(header) + r" \\", r"\hline"]
    for key, name in results.names.items():
        # In braces, a leading [ or * cannot become an argument of the previous row's \\.
        first = f"{{{_escaped(name)}}}"
        if key in results.skipped:
            lines.append(rf"{first} & \multicolumn{{{len(header) - 1}}}{{l}}{{not run}} \\")
            continue
        for noise in protocol.levels:
            cells = (results.cells.get((key, noise, model)) for model in protocol.models)
            row = [first, _escaped(percent(noise)), *(_entry(cell, measure) for cell in cells)]
            lines.append(" & ".join(row) + r" \\")
    caption = f"{HEADINGS[measure]}: mean and 95% interval over {protocol}."
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_escaped(caption)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
            r"\hline",
            *lines,
            r"\hline",
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )


def _entry(cell: Cell | None, measure: str) -> str:
    if cell is None:
        return "--"
    return "$" + plus_minus(cell.estimate(measure), FORMS[measure]).replace("±", r"\pm") + "$"


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
