"""Draw an explorer at every combination of its sliders' stops.

This runs inside each notebook's kernel, in place of the live widget.
"""

import math
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ensemble_lit.figures.widgets import Explorer, Slider
from tools.site.slim import save_small


def thin(slider: Slider, steps: int) -> list[Any]:
    """`steps` stops spread evenly, with both ends and the opening value."""
    start, last = slider.values.index(slider.start), len(slider.values) - 1
    kept = np.linspace(0, last, steps).round().astype(int)
    if start not in kept:
        kept[1 + np.abs(kept[1:-1] - start).argmin()] = start
    return [slider.values[position] for position in kept]


def stops(
    sliders: Sequence[Slider], max_steps: int, max_frames: int
) -> list[list[Any]]:
    """Each slider's stops. The longest give way first, down to three."""
    steps = [min(len(slider.values), max(max_steps, 3)) for slider in sliders]
    while math.prod(steps) > max_frames and max(steps) > 3:
        # Of equals, the last gives way: authors put the main slider first.
        steps[max(range(len(steps)), key=lambda i: (steps[i], i))] -= 1
    return [thin(*pair) for pair in zip(sliders, steps, strict=True)]


def write_frames(
    explorer: Explorer, grid: list[list[Any]], folder: Path
) -> dict[str, Any]:
    """Save frames such as 0-3-1.png, named by position, and describe them."""
    folder.mkdir(parents=True)
    render = explorer.renderer()
    for choice in product(*map(enumerate, grid)):
        positions, values = zip(*choice, strict=True)
        frame = render(**dict(zip(explorer.start, values, strict=True)))
        save_small(frame, folder / f"{'-'.join(map(str, positions))}.png")
    sliders = [
        {
            "label": slider.label,
            "stops": [slider.text(value) for value in values],
            "start": values.index(slider.start),
        }
        for slider, values in zip(explorer.sliders, grid, strict=True)
    ]
    return {
        "folder": f"{folder.parent.name}/{folder.name}",
        "size": frame.size,
        "sliders": sliders,
    }
