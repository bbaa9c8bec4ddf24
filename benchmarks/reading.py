"""Time and peak memory of reading a user's file, beside pandas on the same file.

    python -m benchmarks.reading [--rows 100000] [--columns 100] [--all-formats]

Each read runs in a fresh process. Imports are not timed, and memory is the growth of the
process's peak over its size after them, where the system reports it.
"""

import argparse
import platform
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from qtpsvm import read_dataset

BASELINES = {
    "csv": ("pandas.read_csv", pd.read_csv),
    "semicolons": ("pandas.read_csv", lambda path: pd.read_csv(path, sep=";", decimal=",")),
    "libsvm": ("load_svmlight_file", lambda path: load_svmlight_file(str(path))[0]),
    "xlsx": ("pandas.read_excel", lambda path: pd.read_excel(path, engine="calamine")),
}


def write(form: str, path: Path, rows: int, columns: int) -> None:
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(rows, columns)).round(6), rng.integers(2, size=rows)
    frame = pd.DataFrame(X).add_prefix("x").assign(label=y)
    if form == "libsvm":
        dump_svmlight_file(X, y, str(path), zero_based=False)
    elif form == "xlsx":
        frame.to_excel(path, index=False)
    elif form == "semicolons":
        frame.to_csv(path, index=False, sep=";", decimal=",")
    else:
        frame.to_csv(path, index=False)


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(form: str, path: Path, ours: bool) -> tuple[float, float, int]:
    before, start = peak_megabytes(), time.perf_counter()
    table = read_dataset(path).X if ours else BASELINES[form][1](path)
    return time.perf_counter() - start, peak_megabytes() - before, table.shape[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--columns", type=int, default=100)
    parser.add_argument("--all-formats", action="store_true", help="add LIBSVM and xlsx (slow)")
    args = parser.parse_args()
    forms = list(BASELINES) if args.all_formats else ["csv", "semicolons"]
    print(platform.platform(), "· Python", platform.python_version(), "· pandas", pd.__version__)
    print(f"{'format':11}{'shape':>15}{'file MB':>9}  {'reader':20}{'seconds':>8}{'peak MB':>9}")
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with fresh, TemporaryDirectory() as folder:
        for rows, columns in ((500, 10), (args.rows, args.columns)):
            for form in forms:
                path = Path(folder, f"table.{form}")
                fresh.submit(write, form, path, rows, columns).result()
                for ours, reader in ((True, "qtpsvm.read_dataset"), (False, BASELINES[form][0])):
                    seconds, memory, read = fresh.submit(measure, form, path, ours).result()
                    assert read == rows
                    print(
                        f"{form:11}{f'{rows:,} x {columns}':>15}{path.stat().st_size / 1e6:9.2f}  "
                        f"{reader:20}{seconds:8.3f}{memory:9.0f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
