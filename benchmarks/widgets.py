"""Time a slider's move in the kernel, from the new value to the PNG."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.datasets import load
from benchmarks.timing import print_table
from ensemble_lit import plan_ridge
from ensemble_lit.figures import Explorer, explore_plan
from ensemble_lit.figures.main import REPRODUCTIONS


def explorers() -> Iterator[tuple[str, Explorer]]:
    for name, reproduce in REPRODUCTIONS.items():
        if explorer := reproduce("quick", 0).explorer:
            yield name, explorer
    yield "planner", explore_plan(plan_ridge(*load("permeability")))


def move_times(explorer: Explorer) -> Iterator[float]:
    """Milliseconds for each stop of each slider, visited for the first time."""
    panel = explorer.widget()
    for slider in explorer.sliders:
        for value in slider.values:
            if value != slider.start:
                start = time.perf_counter()
                panel.controls[slider.name].value = value
                yield 1e3 * (time.perf_counter() - start)
        panel.reset.click()


def row(name: str, explorer: Explorer) -> list[object]:
    times = list(move_times(explorer))
    sizes = len(explorer.sliders), len(times)
    return [name, *sizes, *np.percentile(times, [50, 95, 100])]


def main() -> None:
    print_table(
        ["figure", "sliders", "moves", "median ms", "95% ms", "worst ms"],
        (row(*each) for each in explorers()),
    )


if __name__ == "__main__":
    main()
