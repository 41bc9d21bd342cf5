"""Write what a reader in JupyterLab needs, and no author should keep by hand.

That is the links between chapters and to the papers' equations, the contents
and the table of equations. A second run changes nothing.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from tools.site import equations
from tools.site.book import (
    CONTENTS,
    NAVIGATION,
    OPTION,
    ROOT,
    BookError,
    Chapter,
    chapters,
    options,
    relative,
)
from tools.site.links import LabLinker

NOTICE = "<!-- `make export` writes this file. -->"


def _with_captions(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """The cells, with any `#| fig-cap` moved to a quotation below its cell."""
    for cell in cells:
        if not (caption := options(cell).get("fig-cap")):
            yield cell
            continue
        cell.source = OPTION.sub(
            lambda line: line[0] * (line[1] != "fig-cap"), cell.source
        )
        yield cell
        yield new_markdown_cell(f"> {yaml.safe_load(caption)}")


def _navigation(chapter: Chapter) -> NotebookNode:
    book, here = chapters(), chapters().index(chapter)
    targets = [
        *((f"← {c.title}", c.source) for c in book[max(here - 1, 0) : here]),
        ("Contents", CONTENTS),
        *((f"{c.title} →", c.source) for c in book[here + 1 : here + 2]),
    ]
    links = (
        f"[{text}]({relative(chapter.source, to)})" for text, to in targets
    )
    return new_markdown_cell("---\n\n" + " ·\n".join(links), id=NAVIGATION)


def _notebook(chapter: Chapter) -> str:
    notebook, linker = chapter.notebook(), LabLinker(chapter.source)
    notebook.cells = list(_with_captions(notebook.cells))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            # The summary becomes the module's docstring, so it has no links.
            start = chapter.heading.end() * (cell is notebook.cells[0])
            cell.source = cell.source[:start] + linker(cell.source[start:])
    notebook.cells.append(_navigation(chapter))
    return f"{nbformat.writes(notebook)}\n"


def _contents() -> str:
    def item(chapter: Chapter) -> str:
        address = relative(CONTENTS, chapter.source)
        return f"- [{chapter.title}]({address}). {chapter.summary}"

    site = yaml.safe_load((ROOT / "_quarto.yml").read_text("utf-8"))["website"]
    blocks = ["# Contents", NOTICE, item(chapters()[0])]
    for part in site["sidebar"]["contents"]:
        pattern = part.get("contents", "")
        if pattern.endswith(".ipynb"):
            items = [item(c) for c in chapters() if c.page.match(pattern)]
            blocks += [f"## {part['section']}", "\n".join(items)]
    return "\n\n".join(blocks) + "\n"


def stale() -> dict[Path, str]:
    """The files that are not as they should be, and their right text."""
    title, table = equations.table(LabLinker(equations.WRITTEN))
    wanted = {
        CONTENTS: _contents(),
        equations.WRITTEN: f"# {title}\n\n{NOTICE}\n\n{table}\n",
        **{chapter.source: _notebook(chapter) for chapter in chapters()},
    }
    return {
        path: text
        for path, text in wanted.items()
        if not path.exists() or path.read_text("utf-8") != text
    }


if __name__ == "__main__":
    try:
        for path, text in stale().items():
            path.write_text(text, "utf-8", newline="\n")
    except BookError as error:
        sys.exit(f"error: {error}")
