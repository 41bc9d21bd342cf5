"""Time rivals side by side, and print the results as a Markdown table."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence

import numpy as np


def race(*rivals: Callable[[], object], budget: float = 2.0) -> list[float]:
    """Each rival's median seconds, taking turns for about `budget` seconds.

    The first round warms caches and is dropped. Three more always run, unless
    a round takes over five budgets; then one does.
    """
    rounds: list[list[float]] = []
    while True:
        rounds.append([])
        for rival in rivals:
            start = time.perf_counter()
            rival()
            rounds[-1].append(time.perf_counter() - start)
        kept = rounds[1:]
        spent = sum(map(sum, kept))
        if spent > (budget if len(kept) >= 3 else 5 * budget):
            return [float(t) for t in np.median(kept, axis=0)]


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most that Python and NumPy allocate at once during `work`."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_table(header: Sequence[str], rows: Iterable[Sequence]) -> None:
    """Print rows as they arrive, floats to three significant digits."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = [
            f"{float(f'{cell:.3g}'):g}"
            if isinstance(cell, float)
            else str(cell)
            for cell in row
        ]
        print("| " + " | ".join(cells) + " |", flush=True)
