"""Turn executed notebooks and Markdown files into pages for Quarto."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path
from textwrap import fill
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output, new_raw_cell

from tools.site.book import (
    OPTION,
    ROOT,
    BookError,
    Chapter,
    caption,
    link,
    options,
    repository,
)
from tools.site.folds import folded
from tools.site.kernel import MIME
from tools.site.links import Linker, tags
from tools.site.sliders import explorer_markdown

WIDGET = "application/vnd.jupyter.widget-view+json"
SHORTCUT = new_markdown_cell("[Skip to the figure and its sliders](#sliders)")
DOWNLOADS = Path("notebooks")
SECTIONS = re.compile(
    r"^(?P<head>(?:def|class) (?P<name>\w+)"
    r'(?:(?!"""|^def |^class ).)*?"""(?:(?!""").)*?)'
    r'\n\n +\w+\n +-{4,}\n.*?"""',
    re.DOTALL | re.MULTILINE,
)


def front_matter(**fields: Any) -> str:
    return f"---\n{yaml.safe_dump(fields, allow_unicode=True)}---\n"


def shorten_docstrings(code: str, documented: Collection[str]) -> str:
    """Drop the lists of parameters that the API reference has in full."""

    def short(match: re.Match[str]) -> str:
        if match["name"] not in documented:
            return match[0]
        one_line = "\n" not in match["head"].partition('"""')[2]
        return match["head"] + ('"""' if one_line else '\n    """')

    return SECTIONS.sub(short, code)


def _markdown(text: str) -> NotebookNode:
    return new_output("display_data", {"text/markdown": text})


def _is_live(cell: NotebookNode) -> bool:
    return any(MIME in output.get("data", {}) for output in cell.outputs)


def _outputs(cell: NotebookNode, chosen: dict[str, Any]) -> Iterator[Any]:
    """A cell's outputs, less all that would make Quarto load a script."""
    for output in cell.outputs:
        data = output.get("data", {})
        is_picture = data.keys() & {MIME, "image/png"}
        if output.get("name") == "stderr" or (
            WIDGET in data and not is_picture
        ):
            continue  # progress bars
        if is_picture and "fig-alt" not in chosen:
            raise BookError(f"This figure needs a fig-alt:\n{cell.source}")
        data.pop(WIDGET, None)
        html = data.pop("text/html", "")
        if "\n" not in data.get("text/plain", "\n"):
            data["text/plain"] = fill(data["text/plain"], 80)
        if MIME in data:
            alt, below = chosen["fig-alt"], chosen.pop("fig-cap", "")
            yield _markdown(explorer_markdown(data[MIME], alt, below))
        elif "<table" in html and "<script" not in html:
            yield _markdown(f"```{{=html}}\n{html}\n```")
        else:
            yield output


def _code_cell(cell: NotebookNode, linker: Linker) -> NotebookNode:
    chosen = {k: yaml.safe_load(v) for k, v in options(cell).items() if v}
    if "fig-cap" in chosen:
        chosen["fig-cap"] = linker(chosen["fig-cap"])
    if options(cell).keys() & {"export", "exports"}:
        chosen["classes"] = "exported"
    cell.outputs = list(_outputs(cell, chosen))
    lines = [
        f"#| {name}: {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in chosen.items()
    ]
    cell.source = "".join(lines) + OPTION.sub("", cell.source).lstrip("\n")
    return cell


def _captioned(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells, with each caption as the option that Quarto expects."""
    kept = cells[:1]
    for cell, following in pairwise(cells):
        if text := caption(cell, following):
            option = json.dumps(text, ensure_ascii=False)
            cell.source = f"#| fig-cap: {option}\n{cell.source}"
        else:
            kept.append(following)
    return kept


def _download(chapter: Chapter) -> NotebookNode:
    """Links to the chapter's notebook, to run and in the repository."""
    address = link(chapter.page, DOWNLOADS / chapter.page)
    links = [f'<a href="{address}" download>Download this notebook</a>']
    if home := repository():
        path = chapter.source.relative_to(ROOT).as_posix()
        links.append(f"[Its source]({home}/blob/HEAD/{path})")
    return new_markdown_cell(f"::: download\n{' · '.join(links)}\n:::")


def notebook_page(
    chapter: Chapter, executed: Path, order: int, documented: Collection[str]
) -> str:
    """A chapter's page, as the text of a notebook."""
    notebook = nbformat.read(executed, 4)
    linker = Linker(chapter.source, tags(chapter))
    first = notebook.cells[0]
    first.source = first.source[chapter.heading.end() :]
    title, summary = chapter.title, chapter.summary
    # Readers look for the papers' figures by number in the sidebar.
    if figure := re.fullmatch(r"((?:SK|KV) figure \d): (.)(.*)", summary):
        title, summary = f"{figure[1]}: {title}", figure[2].upper() + figure[3]
    fields = {"title": title, "subtitle": linker(summary)}
    cells = [
        new_raw_cell(front_matter(**fields, order=order)),
        _download(chapter),
    ]
    for cell in folded(_captioned(notebook.cells)):
        if cell.cell_type == "markdown":
            cells.append(new_markdown_cell(linker(cell.source)))
            continue
        if chapter.module and _is_live(cell) and SHORTCUT not in cells:
            cells.insert(2, SHORTCUT)
            cells.append(new_markdown_cell("::: {#sliders}\n:::"))
        if "assert" in cell.source:
            cells.append(new_markdown_cell(f"::: {{#check-{cell.id}}}\n:::"))
        cell.source = shorten_docstrings(cell.source, documented)
        cells.append(_code_cell(cell, linker))
    notebook.cells = cells
    return str(nbformat.writes(notebook))


def markdown_page(source: Path) -> str:
    """The page of a file in docs/, whose first line is its title."""
    title, _, body = source.read_text(encoding="utf-8").partition("\n")
    return front_matter(title=title.lstrip("# ")) + Linker(source)(body)
