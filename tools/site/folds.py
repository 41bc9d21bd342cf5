"""Fold away the code that a reader can skip, so that none is out of reach."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from nbformat import NotebookNode

from tools.site.book import OPTION, is_shown, options

IMPORT = re.compile(r"^(?:from \S+ )?import (?:\([^)]*\)|.+)$", re.MULTILINE)
DEFINED = re.compile(r"^(?:(?:def|class) )?(\w+)(?=\(|:| =)", re.MULTILINE)


def _code(cell: NotebookNode) -> str:
    return OPTION.sub("", cell.source).strip()


def _kind(cell: NotebookNode, *, fold_set_up: bool) -> str:
    if cell.cell_type != "code":
        return "shown"
    is_imports = not IMPORT.sub("", _code(cell)).strip()
    if fold_set_up and (is_imports or "settings" in options(cell)):
        return "set-up"
    if "export" in options(cell):
        return "export"
    return "shown" if is_shown(cell) else "hidden"


def _summary(code: str) -> str:
    found = list(dict.fromkeys(DEFINED.findall(code)))
    found.sort(key=lambda name: (name.isupper(), name.startswith("_")))
    names = [f"`{name}`" for name in found]
    listed = names if len(names) <= 4 else [*names[:3], "and more"]
    return f"Library code: {', '.join(listed)}" if names else "Library code"


def folded(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """The page's cells: each run of imports or of `#| export` is one fold."""
    kept = [c for c in cells if "default_exp" not in options(c)]
    # A guide exports nothing, and all its code must be on show to paste.
    is_module = len(kept) < len(cells)
    for kind, group in groupby(kept, partial(_kind, fold_set_up=is_module)):
        run = list(group)
        if kind == "shown":
            yield from run
        elif kind != "hidden" and any(map(_code, run)):
            code = "\n\n".join(map(_code, run))
            is_export = kind == "export"
            summary = _summary(code) if is_export else "Imports and settings"
            run[0].source = (
                "#| export\n" * is_export
                + "#| code-fold: true\n"
                + f"#| code-summary: {json.dumps(summary)}\n{code}"
            )
            yield run[0]
