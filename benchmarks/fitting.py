"""One QTPSVC fit beside LinearSVC with the hinge: time, peak memory, and growth with the rows.

    python -m benchmarks.fitting [--rows 100000] [--columns 50]

Both get one thread, the same standardised data and the same ridge penalty, C = 1/(mλ₂). Times are
the best of three. Memory is the most that NumPy and Python held during a fit, beyond the data,
as a multiple of the data's size; LinearSVC allocates in C, where that cannot be seen.
"""

import argparse
import platform
import time
import tracemalloc
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from qtpsvm import QTPSVC
from qtpsvm.arrays import Floats


def make_data(rows: int, columns: int) -> tuple[Floats, Floats]:
    """Gaussian features and a straight boundary, with a tenth of the labels flipped."""
    rng = np.random.default_rng(0)
    w = rng.normal(size=columns)
    X = rng.normal(size=(rows, columns))
    return X, np.sign(X @ w) * np.where(rng.random(rows) < 0.1, -1, 1)


def best_times(model: Any, X: Floats, y: Floats) -> tuple[float, float]:
    walls, cpus = [], []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        model.fit(X, y)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return min(walls), min(cpus)


def extra_memory(model: Any, X: Floats, y: Floats) -> float:
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / X.nbytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--columns", type=int, default=50)
    args = parser.parse_args()
    threadpool_limits(1)
    print(platform.platform(), "· Python", platform.python_version(), "· NumPy", np.__version__)
    print(
        f"{'shape':>16}{'lambda2':>9}  {'model':10}{'wall s':>9}{'CPU s':>9}{'µs a row':>10}"
        f"{'iterations':>12}{'right':>8}{'memory':>8}"
    )
    for rows in (500, args.rows, 3 * args.rows, 10 * args.rows):
        X, y = make_data(rows, args.columns)
        for lambda2 in (1.0, 0.01):
            models = [QTPSVC(lambda2=lambda2, lambda3=lambda2)]
            if rows <= args.rows:
                models.append(LinearSVC(loss="hinge", C=1 / (rows * lambda2), random_state=0))
            for model in models:
                wall, cpu = best_times(model, X, y)
                memory = f"{extra_memory(model, X, y):.2f}" if model is models[0] else ""
                print(
                    f"{f'{rows:,} x {args.columns}':>16}{lambda2:9g}  {type(model).__name__:10}"
                    f"{wall:9.4f}{cpu:9.4f}{1e6 * cpu / rows:10.2f}{model.n_iter_:12}"
                    f"{model.score(X, y):8.1%}{memory:>8}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
