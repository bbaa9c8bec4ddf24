"""The paper's Tables 1 to 3, as printed, from ``published.csv``."""

import csv
from functools import cache
from pathlib import Path

from qtpsvm.data.sources import CATALOGUE
from qtpsvm.models import MODELS

CITATION = (
    "L. Wang and Z. Liu, “The SVM Classifier with Quartic Truncated Pinball Loss”, "
    "Applied Mathematics 16 (2025) 429-440, doi:10.4236/am.2025.165023"
)
COLUMNS = {"accuracy": "accuracy_percent", "seconds": "seconds", "auc": "auc"}
"""The three measures, and the heading of each in a CSV file."""


@cache
def published() -> dict[tuple[str, float, str], dict[str, float]]:
    """The three measures, by the keys of data set, noise level and model."""
    sets = {source.paper_name: key for key, source in CATALOGUE.items()}
    models = {model.name: key for key, model in MODELS.items()}
    text = Path(__file__).with_name("published.csv").read_text(encoding="utf-8")
    return {
        (sets[row["paper_name"]], float(row["noise"]), models[row["model"]]): {
            measure: float(row[column]) for measure, column in COLUMNS.items()
        }
        for row in csv.DictReader(text.splitlines())
    }
