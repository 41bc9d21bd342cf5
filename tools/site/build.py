"""Execute the notebooks, stage the pages, and have Quarto render them."""

import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import nbformat
import yaml
from joblib import cpu_count

from tools.site import quarto
from tools.site.api import entries
from tools.site.book import (
    ROOT,
    BookError,
    Chapter,
    chapters,
    documents,
    page_of,
    raise_all,
    repository,
)
from tools.site.equations import equations_page
from tools.site.execute import execute
from tools.site.katex import fetch_katex, unpack_katex
from tools.site.links import broken_links
from tools.site.pages import DOWNLOADS, markdown_page, notebook_page
from tools.site.reference import reference_pages
from tools.site.search import write_index
from tools.site.slim import slim
from tools.site.standalone import standalone

WORK = ROOT / "_proc"
EXECUTED, STAGE = WORK / "executed", WORK / "stage"


def _empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)


def _makes_figures(chapter: Chapter) -> bool:
    return ".figures." in (chapter.module or "")


def execute_all(chosen: list[Chapter]) -> None:
    _empty(EXECUTED)
    # These are slow. Left for last, they would keep the other cores idle.
    queue = sorted(chosen, key=_makes_figures, reverse=True)
    pool = ThreadPoolExecutor(cpu_count())
    try:
        runs = {pool.submit(execute, c, EXECUTED): c for c in queue}
        for done, run in enumerate(as_completed(runs), 1):
            verb = "FAILED" if run.exception() else "ran"
            print(f"[{done}/{len(runs)}] {verb} {runs[run].page}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    raise_all(str(run.exception()) for run in runs if run.exception())


def reference_material() -> dict[Path, str]:
    """The pages that are not notebooks."""
    written = {page_of(path): markdown_page(path) for path in documents()}
    return written | dict([equations_page(), *reference_pages()])


def configuration() -> dict[str, Any]:
    """Quarto's settings, with links to the repository if that is known."""
    found = yaml.safe_load((ROOT / "_quarto.yml").read_text("utf-8"))
    if home := repository():
        tool = {"icon": "github", "href": home, "text": "The repository"}
        found["website"]["sidebar"]["tools"] = [tool]
        found["website"]["page-footer"] += f" [The repository]({home})."
    return dict(found)


def stage(chosen: list[Chapter], pages: dict[Path, str]) -> None:
    """Lay out a Quarto project of the executed notebooks and `pages`."""
    _empty(STAGE)
    (STAGE / "_quarto.yml").write_text(yaml.safe_dump(configuration()))
    shutil.copytree(Path(__file__).with_name("assets"), STAGE / "assets")
    # Quarto fails on a sidebar folder that has no page in it.
    if any(page.parent.name == "docs" for page in pages):
        markdown = shutil.ignore_patterns("*.md", "*.toml")
        shutil.copytree(ROOT / "docs", STAGE / "docs", ignore=markdown)
    for order, chapter in enumerate(chosen, 1):
        names = [
            v.__name__ for v in entries() if v.__module__ == chapter.module
        ]
        text = notebook_page(chapter, EXECUTED / chapter.page, order, names)
        pages = pages | {chapter.page: text}
    for page, text in pages.items():
        (STAGE / page).parent.mkdir(exist_ok=True)
        (STAGE / page).write_text(text, encoding="utf-8")


def render(chosen: list[Chapter], pages: dict[Path, str], katex: Path) -> None:
    site = STAGE / "_docs"
    print(f"Rendering {len(chosen) + len(pages)} pages", flush=True)
    quarto.render(STAGE, [*(chapter.page for chapter in chosen), *pages], site)
    # The sliders' frames. Quarto would copy them again for each folder.
    notebooks = shutil.ignore_patterns("*.ipynb")
    shutil.copytree(EXECUTED, site, ignore=notebooks, dirs_exist_ok=True)
    unpack_katex(katex, site / "katex")
    slim(site)
    write_index(site)
    for chapter in chosen:
        copy = site / DOWNLOADS / chapter.page
        copy.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(standalone(chapter), copy)
    shutil.rmtree(ROOT / "_docs", ignore_errors=True)
    shutil.move(site, ROOT / "_docs")


def build(only: list[str]) -> None:
    """Write to _docs/ the pages whose path contains one of `only`."""

    def wanted(page: Path) -> bool:
        return any(name in page.as_posix() for name in only)

    if not shutil.which("quarto"):
        raise BookError(
            "The site needs Quarto, and `quarto` is not on PATH. Install it "
            "from https://quarto.org/docs/get-started/."
        )
    # Faults show up before the minutes of execution.
    chosen = [chapter for chapter in chapters() if wanted(chapter.page)]
    raise_all(fault for chapter in chosen for fault in broken_links(chapter))
    pages = {p: text for p, text in reference_material().items() if wanted(p)}
    if not chosen and not pages:
        raise BookError(f"No page's path contains any of {only}.")
    katex = fetch_katex(WORK)
    execute_all(chosen)
    stage(chosen, pages)
    render(chosen, pages, katex)
