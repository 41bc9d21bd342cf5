"""Turn (SK 10) and (2) into links to equations, and check links to files."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from tools.site.book import (
    BookError,
    Chapter,
    chapters,
    link,
    page_of,
    relative,
)

TAG = re.compile(r"\\tag\{(.+?)\}")
PAGES = "*.ipynb", "docs/*.md"
PAPER = r"(?:SK|KV) \d+"
# Code, mathematics and links come first, so that nothing matches inside them.
TOKEN = re.compile(
    r"""
    (?P<ticks>`+).+?(?P=ticks)
    | (?P<display>\$\$.+?\$\$)
    | \\\$ | \$[^$]+\$
    | (?P<image>!)?\[(?P<text>[^\[\]]*)\]\((?P<target>[^)\s]+)\)
    | (?<![\w)\]])\((?P<number>\d\d?)\)
    | \((?P<papers>(?:SK|KV)\s\d+(?:(?:,|\sand|\sto)\s(?:(?:SK|KV)\s)?\d+)*)\)
    """,
    re.DOTALL | re.VERBOSE,
)


def labels(text: str) -> Iterator[str]:
    """The equation numbers that a piece of Markdown defines."""
    for tag in TAG.findall(text):
        yield from (label.strip() for label in tag.split(","))


def tags(chapter: Chapter) -> list[str]:
    """A chapter's equation numbers, in order."""
    prose = (c.source for c in chapter.cells if c.cell_type == "markdown")
    return [label for text in prose for label in labels(text)]


def anchor(label: str) -> str:
    # Quarto reserves identifiers that start with "eq-".
    return "equation-" + label.lower().replace(" ", "-")


@cache
def derivations() -> dict[str, Chapter]:
    """For each of the papers' equations, the one chapter that derives it."""
    found: dict[str, Chapter] = {}
    for chapter in chapters():
        for label in tags(chapter):
            if not re.fullmatch(PAPER, label):
                continue
            if label in found:
                raise BookError(
                    f"({label}) is tagged in {found[label].page} and again "
                    f"in {chapter.page}. Keep the tag where it is derived."
                )
            found[label] = chapter
    return found


class Linker:
    """Rewrites one file's Markdown for the site; its equations are `own`."""

    space = "\N{NO-BREAK SPACE}"

    def __init__(self, source: Path, own: Iterable[str] = ()) -> None:
        self.source, self.page, self.own = source, page_of(source), list(own)
        if len(set(self.own)) < len(self.own):
            raise BookError(f"{self.page}: a tag is repeated in {self.own}.")

    def __call__(self, text: str) -> str:
        return TOKEN.sub(self.token, text)

    def token(self, match: re.Match[str]) -> str:
        if display := match["display"]:
            for label in labels(display):
                display = f"[{display}]{{#{anchor(label)} .equation}}"
            return display
        if match["target"]:
            return self.file(match)
        if number := match["number"]:
            return f"({self.equation(number, number)})"
        if match["papers"]:
            return self.papers(match[0])
        return match[0]

    def papers(self, text: str) -> str:
        """Link each number in a list such as (SK 7 and 8, KV 10)."""

        def one(match: re.Match[str]) -> str:
            paper = re.findall("SK|KV", text[: match.end()])[-1]
            shown = match[0].replace(" ", self.space)
            return self.equation(f"{paper} {match[1]}", shown)

        return re.sub(r"(?:(?:SK|KV)\s)?(\d+)", one, text)

    def equation(self, label: str, shown: str) -> str:
        if label in self.own:
            return f"[{shown}](#{anchor(label)})"
        if label not in derivations():
            raise BookError(
                f"{self.page} refers to ({label}), but no equation has "
                f"\\tag{{{label}}}."
            )
        return f"[{shown}]({self.derivation(derivations()[label], label)})"

    def derivation(self, chapter: Chapter, label: str) -> str:
        return link(self.page, chapter.page, anchor(label))

    def check(self, chapter: Chapter, cell: NotebookNode) -> str:
        return link(self.page, chapter.page, f"check-{cell.id}")

    def file(self, match: re.Match[str]) -> str:
        path, _, fragment = match["target"].partition("#")
        if not path or ":" in path:
            return match[0]
        target = (self.source.parent / path).resolve()
        if not target.exists():
            raise BookError(f"{self.page} links to {path}, which is missing.")
        if match["image"]:
            return match[0]
        if not any(map(target.match, PAGES)):
            return match["text"]  # in the repository, but not on the site
        address = link(self.page, page_of(target), fragment)
        return f"[{match['text']}]({address})"


class LabLinker(Linker):
    """Links the papers' equations for JupyterLab, and changes nothing else."""

    space = " "

    def token(self, match: re.Match[str]) -> str:
        return self.papers(match[0]) if match["papers"] else match[0]

    def derivation(self, chapter: Chapter, label: str) -> str:
        cell = next(c for c in chapter.cells if label in labels(c.source))
        return self.check(chapter, cell)

    def check(self, chapter: Chapter, cell: NotebookNode) -> str:
        return f"{relative(self.source, chapter.source)}#cell-id={cell.id}"


def broken_links(chapter: Chapter) -> Iterator[str]:
    """A chapter's references to equations or files that are not there."""
    linker = Linker(chapter.source, tags(chapter))
    for text in (c.source for c in chapter.cells if c.cell_type == "markdown"):
        for match in TOKEN.finditer(text):
            try:
                linker.token(match)
            except BookError as error:
                yield str(error)
