"""Where the book's sources are, and what each notebook says about itself."""

import os
import re
from collections.abc import Iterable
from configparser import ConfigParser
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode

ROOT = Path(__file__).parents[2]
NOTEBOOKS = ROOT / "nbs"
CONTENTS = ROOT / "docs" / "contents.md"

# tools/weave.py adds a cell with this id, and links of this form.
NAVIGATION = "navigation"
WOVEN = re.compile(r"\[((?:(?:SK|KV)\s)?\d+)\]\([^)\s]*#cell-id=[^)\s]*\)")

OPTION = re.compile(r"^#\| *([\w-]+):? *(.*)\n?", re.MULTILINE)
HEADING = re.compile(r"# (?P<title>.+)\s+(?P<summary>(?:> .+\n?)+)")


class BookError(Exception):
    """A fault in the book or a missing tool, with what to do about it."""


@cache
def settings() -> ConfigParser:
    parser = ConfigParser()
    parser.read(ROOT / "settings.ini")
    return parser


def repository() -> str | None:
    """The repository's address, which GitHub gives to the Pages workflow."""
    server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
    name = os.environ.get("GITHUB_REPOSITORY")
    return f"{server}/{name}" if name else None


def options(cell: NotebookNode) -> dict[str, str]:
    """A code cell's `#| name: value` lines."""
    return dict(OPTION.findall(cell.source)) if cell.cell_type == "code" else {}


def is_shown(cell: NotebookNode) -> bool:
    """Whether the site shows a cell in the run of the text."""
    return not options(cell).keys() & {"default_exp", "export", "hide"}


def caption(cell: NotebookNode, following: NotebookNode) -> str:
    """A figure's caption, which is the quotation that follows its cell."""
    is_quotation = following.cell_type == "markdown" and all(
        line.startswith(">") for line in following.source.splitlines()
    )
    if not (is_quotation and "fig-alt" in options(cell)):
        return ""
    return " ".join(s[1:].strip() for s in following.source.splitlines())


def raise_all(faults: Iterable[str]) -> None:
    """Report every fault at once, so that one build finds them all."""
    if message := "\n".join(faults):
        raise BookError(message)


def page_of(source: Path) -> Path:
    """Where a source file goes, relative to the site's root."""
    if source.is_relative_to(NOTEBOOKS):
        return source.relative_to(NOTEBOOKS)
    return source.relative_to(ROOT).with_suffix(".md")


def link(page: Path, target: Path, anchor: str = "") -> str:
    """The relative address of `target` as seen from `page`."""
    path = "../" * len(page.parent.parts) + target.as_posix()
    return ("" if target == page else path) + (anchor and f"#{anchor}")


def relative(source: Path, target: Path) -> str:
    """The same between two files of the repository."""
    return Path(os.path.relpath(target, source.parent)).as_posix()


@dataclass(frozen=True)
class Chapter:
    """One notebook, as it is in the repository."""

    source: Path

    @property
    def page(self) -> Path:
        return page_of(self.source)

    def notebook(self) -> NotebookNode:
        """A new copy, without the links that `make export` adds."""
        notebook = nbformat.read(self.source, 4)
        notebook.cells = [c for c in notebook.cells if c.id != NAVIGATION]
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = WOVEN.sub(r"\1", cell.source)
        return notebook

    @cached_property
    def cells(self) -> list[NotebookNode]:
        return list(self.notebook().cells)

    @cached_property
    def heading(self) -> re.Match[str]:
        if found := HEADING.match(self.cells[0].source):
            return found
        raise BookError(f"{self.page}: open with '# Title' and '> summary'.")

    @property
    def title(self) -> str:
        return self.heading["title"]

    @property
    def summary(self) -> str:
        return " ".join(s[2:] for s in self.heading["summary"].splitlines())

    @property
    def module(self) -> str | None:
        """The dotted name of the module that it exports."""
        names = (options(cell).get("default_exp") for cell in self.cells)
        return next((f"ensemble_lit.{name}" for name in names if name), None)


@cache
def chapters() -> list[Chapter]:
    """Every notebook, in reading order."""
    parts = sorted(NOTEBOOKS.glob("[0-9]*/*.ipynb"))
    return [Chapter(path) for path in [NOTEBOOKS / "index.ipynb", *parts]]


def documents() -> list[Path]:
    """The Markdown pages."""
    return sorted(ROOT.glob("docs/*.md"))
