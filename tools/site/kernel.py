"""Make a notebook's kernel show each explorer as frames, and not as a widget.

Every kernel imports this, and few have an explorer, so it imports little.
"""

from itertools import count
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

MIME = "application/vnd.ensemble-lit.frames+json"


def install(folder: str, max_steps: int, max_frames: int) -> None:
    """The frames go under `folder`. The limits are those of `frames.stops`."""
    numbers = count(1)

    def show(explorer: Any) -> dict[str, Any]:
        from tools.site.frames import stops, write_frames

        grid = stops(explorer.sliders, max_steps, max_frames)
        place = Path(folder, str(next(numbers)))
        return {MIME: write_frames(explorer, grid, place)}

    shell: Any = get_ipython()
    formatter = shell.display_formatter.mimebundle_formatter
    # The chapter that defines the class has a copy of its own.
    for module in "ensemble_lit.figures.widgets", "__main__":
        formatter.for_type_by_name(module, "Explorer", show)
