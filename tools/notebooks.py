"""Borrow a slow, obvious function from the chapter that teaches it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

NOTEBOOKS = Path(__file__).parents[1] / "nbs"


def definition(chapter: str, name: str) -> Callable[..., Any]:
    """The function that opens a cell of `chapter`, and needs only NumPy."""
    cells = nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", 4).cells
    [source] = [c.source for c in cells if c.source.startswith(f"def {name}(")]
    scope: dict[str, Any] = {"np": np}
    exec(source, scope)
    function: Callable[..., Any] = scope[name]
    return function
