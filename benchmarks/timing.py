"""Time rivals side by side, and print the results as a Markdown table."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence

import numpy as np


def _turn(rival: Callable[[], object], length: float) -> list[float]:
    """The seconds of each call, over at least `length` seconds."""
    times = [0.0]
    while sum(times) <= length:
        start = time.perf_counter()
        rival()
        times.append(time.perf_counter() - start)
    return times[1:]


def race(*rivals: Callable[[], object], budget: float = 2.0) -> list[float]:
    """Each rival's median seconds, taking turns for about `budget` seconds.

    The first round warms caches and is dropped. Three more always run, unless
    a round takes over five budgets; then one does. A quick rival repeats within
    its turn, since the last one's idle threads spin for a while and slow it.
    """
    rounds: list[list[list[float]]] = []
    while True:
        rounds.append(
            [_turn(rival, budget / 4 / len(rivals)) for rival in rivals]
        )
        kept = rounds[1:]
        spent = sum(sum(turn) for turns in kept for turn in turns)
        if spent > (budget if len(kept) >= 3 else 5 * budget):
            by_rival = zip(*kept, strict=True)
            return [float(np.median(np.hstack(turns))) for turns in by_rival]


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most that Python and NumPy allocate at once during `work`."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def rounded(value: float) -> str:
    """A number to three significant digits."""
    return f"{float(f'{value:.3g}'):g}"


def print_table(header: Sequence[str], rows: Iterable[Sequence]) -> None:
    """Print rows as they arrive, floats to three significant digits."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = [rounded(c) if isinstance(c, float) else str(c) for c in row]
        print("| " + " | ".join(cells) + " |", flush=True)
