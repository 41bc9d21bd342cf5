"""The table from each equation of the papers to its derivation, code and check.

docs/equations.toml says which function and check go with an equation. Where
they are is looked up here, so the table cannot point at what has gone.
"""

import pkgutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.site.api import entries
from tools.site.book import (
    ROOT,
    BookError,
    Chapter,
    chapters,
    is_shown,
    link,
    page_of,
    relative,
)
from tools.site.links import LabLinker, Linker, derivations
from tools.site.pages import front_matter

SOURCE = ROOT / "docs" / "equations.toml"
WRITTEN = SOURCE.with_suffix(".md")
PAGE = page_of(WRITTEN)


@dataclass(frozen=True)
class Row:
    """One `[[equation]]` of the source file, which explains the fields."""

    label: str
    says: str
    function: str
    check: str
    asserted: str
    tag: str = ""
    where: str = ""

    def fault(self, text: object) -> BookError:
        return BookError(f"{SOURCE.name}, {self.label}: {text}")

    @property
    def derived_as(self) -> str:
        return self.tag or self.label

    @property
    def chapter(self) -> Chapter:
        """The chapter that has the check."""
        if not self.where:
            return derivations()[self.derived_as]
        for chapter in chapters():
            if chapter.page == Path(f"{self.where}.ipynb"):
                return chapter
        raise self.fault(f"there is no notebook {self.where}.")

    def function_link(self, linker: Linker) -> str:
        """To the site's reference, or else to the function's own chapter."""
        try:
            value = pkgutil.resolve_name(f"ensemble_lit.{self.function}")
        except (ImportError, AttributeError) as error:
            raise self.fault(error) from None
        home = next(c for c in chapters() if c.module == value.__module__)
        if isinstance(linker, LabLinker):
            return relative(WRITTEN, home.source)
        if entry := entries().get(value):
            return link(PAGE, entry.page, entry.anchor)
        return link(PAGE, home.page)

    def check_link(self, linker: Linker) -> str:
        """To the first cell on show that has both `assert` and `asserted`."""
        for cell in filter(is_shown, self.chapter.cells):
            is_check = cell.cell_type == "code" and "assert" in cell.source
            if is_check and self.asserted in cell.source:
                return linker.check(self.chapter, cell)
        raise self.fault(
            f"no cell of {self.chapter.page} has both an assert and "
            f"{self.asserted!r}."
        )

    def markdown(self, linker: Linker) -> str:
        shown = self.label.replace(" ", "\N{NO-BREAK SPACE}")
        name = self.function.rpartition(".")[2]
        cells = [
            linker.equation(self.derived_as, shown),
            self.says,
            f"[`{name}`]({self.function_link(linker)})",
            f"[{self.check}]({self.check_link(linker)})",
        ]
        return f"| {' | '.join(cells)} |"


def paper_rows(rows: list[Row], paper: str, count: int) -> list[Row]:
    """One paper's rows, which must be all of its equations in order."""
    found = [row for row in rows if row.label.startswith(paper)]
    wanted = [f"{paper} {number + 1}" for number in range(count)]
    if [row.label for row in found] != wanted:
        raise BookError(
            f"{SOURCE.name} must list {paper} 1 to {count}, once and in order."
        )
    return found


def _source() -> dict[str, Any]:
    return tomllib.loads(SOURCE.read_text("utf-8"))


def rows() -> list[Row]:
    return [Row(**fields) for fields in _source()["equation"]]


def table(linker: Linker) -> tuple[str, str]:
    """The page's title and its Markdown, for the site or for JupyterLab."""
    source = _source()
    blocks = [linker(source["preface"])]
    for paper, text in source["paper"].items():
        chosen = paper_rows(rows(), paper, text["count"])
        lines = [
            "| Derivation | What it says | Function | Check |",
            "|---|-------|----|-------|",
            *(row.markdown(linker) for row in chosen),
        ]
        blocks += [f"## {text['heading']}", linker(text["note"])]
        blocks += ["\n".join(lines)]
    return source["title"], "\n\n".join(block.strip() for block in blocks)


def equations_page() -> tuple[Path, str]:
    title, text = table(Linker(WRITTEN))
    head = front_matter(title=title, **{"body-classes": "equations"})
    return PAGE, head + text
