"""Execute the notebooks, stage the pages, and have Quarto render them."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from joblib import cpu_count

from tools.site.book import ROOT, BookError, Chapter, documents, page_of
from tools.site.equations import equations_page
from tools.site.execute import execute
from tools.site.katex import install_katex
from tools.site.links import check_links
from tools.site.pages import markdown_page, notebook_page
from tools.site.reference import entries, reference_pages

WORK = ROOT / "_proc"
EXECUTED, STAGE = WORK / "executed", WORK / "stage"


def _empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)


def execute_all(chosen: list[Chapter]) -> None:
    _empty(EXECUTED)
    with ThreadPoolExecutor(cpu_count()) as pool:
        runs = {pool.submit(execute, c, EXECUTED): c for c in chosen}
        try:
            for done, run in enumerate(as_completed(runs), 1):
                run.result()
                print(f"[{done}/{len(runs)}] ran {runs[run].page}", flush=True)
        finally:
            pool.shutdown(cancel_futures=True)


def reference_material() -> dict[Path, str]:
    """The pages that are not notebooks."""
    written = {page_of(path): markdown_page(path) for path in documents()}
    return written | dict([equations_page(), *reference_pages()])


def stage(chosen: list[Chapter], pages: dict[Path, str]) -> None:
    """Lay out a Quarto project of the executed notebooks and `pages`."""
    _empty(STAGE)
    shutil.copy(ROOT / "_quarto.yml", STAGE)
    shutil.copytree(Path(__file__).with_name("assets"), STAGE / "assets")
    markdown = shutil.ignore_patterns("*.md", "*.toml")
    shutil.copytree(ROOT / "docs", STAGE / "docs", ignore=markdown)
    shutil.copytree(EXECUTED, STAGE, dirs_exist_ok=True)
    install_katex(WORK, STAGE / "katex")
    for order, chapter in enumerate(chosen, 1):
        names = [
            v.__name__ for v in entries() if v.__module__ == chapter.module
        ]
        text = notebook_page(chapter, EXECUTED / chapter.page, order, names)
        (STAGE / chapter.page).write_text(text, encoding="utf-8")
    for page, text in pages.items():
        (STAGE / page).parent.mkdir(exist_ok=True)
        (STAGE / page).write_text(text, encoding="utf-8")


def render(quarto: str) -> None:
    if subprocess.run([quarto, "render"], cwd=STAGE).returncode:
        raise BookError("Quarto failed; see its message.")
    shutil.rmtree(ROOT / "_docs", ignore_errors=True)
    shutil.move(STAGE / "_docs", ROOT / "_docs")


def build(chosen: list[Chapter], *, whole: bool) -> None:
    """Write the site to _docs/; unless `whole`, only the chosen notebooks."""
    if not (quarto := shutil.which("quarto")):
        raise BookError(
            "The site needs Quarto, and `quarto` is not on PATH. Install it "
            "from https://quarto.org/docs/get-started/."
        )
    # Faults in the text show up before the minutes of execution.
    for chapter in chosen:
        check_links(chapter)
    pages = reference_material() if whole else {}
    execute_all(chosen)
    stage(chosen, pages)
    render(quarto)
