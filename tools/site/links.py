"""Turn (SK 10) and (2) into links to equations, and check links to files."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tools.site.book import BookError, Chapter, chapters, link, options, page_of

TAG = re.compile(r"\\tag\{(.+?)\}")
PAGES = "*.ipynb", "docs/*.md", "docs/equations.toml"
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
    """Rewrites the Markdown of one source file, whose equations are `own`."""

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
            shown = re.sub(r"\s", "\N{NO-BREAK SPACE}", match[0])
            return self.equation(f"{paper} {match[1]}", shown)

        return re.sub(r"(?:(?:SK|KV)\s)?(\d+)", one, text)

    def equation(self, label: str, shown: str) -> str:
        if label in self.own:
            target = self.page
        elif label in derivations():
            target = derivations()[label].page
        else:
            raise BookError(
                f"{self.page} refers to ({label}), but no equation has "
                f"\\tag{{{label}}}."
            )
        return f"[{shown}]({link(self.page, target, anchor(label))})"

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


def broken_links(chapter: Chapter) -> Iterator[str]:
    """A chapter's references to equations or files that are not there."""
    linker = Linker(chapter.source, tags(chapter))
    for cell in chapter.cells:
        is_prose = cell.cell_type == "markdown"
        text = cell.source if is_prose else options(cell).get("fig-cap", "")
        for match in TOKEN.finditer(text):
            try:
                linker.token(match)
            except BookError as error:
                yield str(error)
