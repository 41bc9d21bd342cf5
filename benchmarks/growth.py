"""How the default model's time and memory grow with rows and with columns."""

import time
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.datasets import synthetic
from benchmarks.timing import peak_megabytes, print_table
from ensemble_lit import EnsembleRegressor

SHAPES = [(n, 10) for n in (20, 1000, 10_000, 100_000, 1_000_000)]
SHAPES += [(400, p) for p in (1, 200, 2000, 20_000)]


def row(n, p):
    X, y = synthetic(n, p)
    model = EnsembleRegressor(n_members=2, holdout=0.2, random_state=0)
    start = time.process_time()
    model.fit(X, y)
    seconds = time.process_time() - start
    memory = peak_megabytes(partial(model.fit, X, y))
    return f"{n:,} × {p:,}", seconds, memory, X.nbytes / 1e6


def main():
    with threadpool_limits(1):
        row(20, 1)  # scikit-learn's modules load on first use
        header = ["two members of each kind", "fit (s)", "peak (MB)", "X (MB)"]
        print_table(header, (row(*shape) for shape in SHAPES))


if __name__ == "__main__":
    main()
