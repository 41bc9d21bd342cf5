"""The site's search index. assets/search.js ranks what it finds in it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from tools.site.equations import rows
from tools.site.links import anchor, derivations

# Of two like matches, the one of lower rank comes first.
RANKS = {"4_guides": 0, "api": 1, "5_internals": 3}
CHAPTER = 2
NOT_PROSE = "pre, details, table.dataframe, form, .math, .download, .origin"


def _text(element: Tag | None) -> str:
    return " ".join(element.get_text().split()) if element else ""


def _entry(href: str, title: str, section: str, text: str) -> dict[str, Any]:
    return {
        "objectID": href,
        "href": href,
        "title": title,
        "section": section,
        "text": text,
        "rank": RANKS.get(href.partition("/")[0], CHAPTER),
    }


def _sections(page: str, html: str) -> Iterator[dict[str, Any]]:
    """An entry for each section of a page, and one for its opening."""
    if not (main := BeautifulSoup(html, "html.parser").main):
        return
    title = _text(main.h1)
    for element in main.select(f"{NOT_PROSE}, h1, nav"):
        element.extract()
    # Inner sections come out first, so that no text is indexed twice.
    for section in reversed(main.select("section[id]")):
        heading = _text(section.select("h2, h3, h4")[0].extract())
        text = _text(section.extract())
        yield _entry(f"{page}#{section['id']}", title, heading, text)
    yield _entry(page, title, "", _text(main))


def _equations() -> Iterator[dict[str, Any]]:
    for row in rows():
        chapter = derivations()[row.derived_as]
        page = chapter.page.with_suffix(".html").as_posix()
        href = f"{page}#{anchor(row.derived_as)}"
        text = f"The derivation of {row.label}."
        yield _entry(href, chapter.title, row.label, text)


def write_index(site: Path) -> None:
    """Replace Quarto's index, which is mostly code, by one of the prose."""
    entries = list(_equations())
    for path in sorted(site.rglob("*.html")):
        page = path.relative_to(site).as_posix()
        if page != "docs/contents.html":
            found = list(_sections(page, path.read_text("utf-8")))
            entries += reversed(found)
    (site / "search.json").write_text(json.dumps(entries), "utf-8")
