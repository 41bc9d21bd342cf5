"""The table from each equation of the papers to its derivation, code and check.

docs/equations.toml says which function and check go with an equation. Where
they are is looked up here, so the table cannot point at what has gone.
"""

import pkgutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.site.book import (
    ROOT,
    BookError,
    Chapter,
    chapters,
    is_shown,
    link,
    page_of,
)
from tools.site.links import Linker, derivations
from tools.site.pages import front_matter
from tools.site.reference import entries

SOURCE = ROOT / "docs" / "equations.toml"
PAGE = page_of(SOURCE)


@dataclass(frozen=True)
class Row:
    """One `[[equation]]` of the source file, which explains the fields."""

    label: str
    says: str
    function: str
    check: str
    asserted: str

    @property
    def chapter(self) -> Chapter:
        if self.label not in derivations():
            raise BookError(f"No notebook has \\tag{{{self.label}}}.")
        return derivations()[self.label]

    def function_link(self) -> str:
        """To the API reference, or else to the function's own chapter."""
        try:
            value = pkgutil.resolve_name(f"ensemble_lit.{self.function}")
        except (ImportError, AttributeError) as error:
            raise BookError(f"{SOURCE.name}, {self.label}: {error}") from None
        if entry := entries().get(value):
            return link(PAGE, entry.page, entry.name)
        home = next(c for c in chapters() if c.module == value.__module__)
        return link(PAGE, home.page)

    def check_link(self) -> str:
        """To the first cell on show that has both `assert` and `asserted`."""
        for cell in filter(is_shown, self.chapter.cells):
            is_check = cell.cell_type == "code" and "assert" in cell.source
            if is_check and self.asserted in cell.source:
                return link(PAGE, self.chapter.page, f"check-{cell.id}")
        raise BookError(
            f"{SOURCE.name}, {self.label}: no cell of {self.chapter.page} "
            f"has both an assert and {self.asserted!r}."
        )

    def markdown(self) -> str:
        cells = [
            Linker(SOURCE)(f"({self.label})"),
            self.says,
            f"[`{self.function.rpartition('.')[2]}`]({self.function_link()})",
            f"[{self.check}]({self.check_link()})",
        ]
        return f"| {' | '.join(cells)} |"


def _source() -> dict[str, Any]:
    return tomllib.loads(SOURCE.read_text(encoding="utf-8"))


def rows() -> list[Row]:
    return [Row(**fields) for fields in _source()["equation"]]


def equations_page() -> tuple[Path, str]:
    source, linker = _source(), Linker(SOURCE)
    blocks = [front_matter(title=source["title"]), linker(source["preface"])]
    for paper, text in source["paper"].items():
        lines = [
            "| Derivation | What it says | Function | Check |",
            "|---|-------|----|-------|",
            *(row.markdown() for row in rows() if row.label.startswith(paper)),
        ]
        blocks += [f"## {text['heading']}", linker(text["note"])]
        blocks += ["\n".join(lines)]
    return PAGE, "\n\n".join(blocks)
