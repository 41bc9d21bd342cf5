"""The table from each equation of the papers to its derivation, code and check.

docs/equations.toml says which function and check go with an equation. Where
they are is looked up here, so the table cannot point at what has gone.
"""

import pkgutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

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
    tag: str = ""
    where: str = ""

    def fault(self, text: object) -> BookError:
        return BookError(f"{SOURCE.name}, {self.label}: {text}")

    @property
    def chapter(self) -> Chapter:
        """The chapter that has the check."""
        if not self.where:
            return derivations()[self.tag or self.label]
        for chapter in chapters():
            if chapter.page == Path(f"{self.where}.ipynb"):
                return chapter
        raise self.fault(f"there is no notebook {self.where}.")

    def function_link(self) -> str:
        """To the API reference, or else to the function's own chapter."""
        try:
            value = pkgutil.resolve_name(f"ensemble_lit.{self.function}")
        except (ImportError, AttributeError) as error:
            raise self.fault(error) from None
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
        raise self.fault(
            f"no cell of {self.chapter.page} has both an assert and "
            f"{self.asserted!r}."
        )

    def markdown(self) -> str:
        shown = self.label.replace(" ", "\N{NO-BREAK SPACE}")
        cells = [
            Linker(SOURCE).equation(self.tag or self.label, shown),
            self.says,
            f"[`{self.function.rpartition('.')[2]}`]({self.function_link()})",
            f"[{self.check}]({self.check_link()})",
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


def equations_page() -> tuple[Path, str]:
    source, linker = tomllib.loads(SOURCE.read_text("utf-8")), Linker(SOURCE)
    rows = [Row(**fields) for fields in source["equation"]]
    blocks = [front_matter(title=source["title"]), linker(source["preface"])]
    for paper, text in source["paper"].items():
        lines = [
            "| Derivation | What it says | Function | Check |",
            "|---|-------|----|-------|",
            *map(Row.markdown, paper_rows(rows, paper, text["count"])),
        ]
        blocks += [f"## {text['heading']}", linker(text["note"])]
        blocks += ["\n".join(lines)]
    return PAGE, "\n\n".join(blocks)
