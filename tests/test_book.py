"""The book's references lead somewhere; none of this needs Quarto."""

import ast
import re
import subprocess
import sys
from dataclasses import replace
from itertools import chain, pairwise
from math import prod
from pathlib import Path

import nbclient
import numpy as np
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell

from ensemble_lit.figures import Slider
from tools import weave
from tools.site import build, quarto
from tools.site.api import entries, is_estimator
from tools.site.book import (
    NOTEBOOKS,
    ROOT,
    BookError,
    caption,
    chapters,
    is_shown,
    options,
)
from tools.site.equations import WRITTEN, Row, paper_rows
from tools.site.folds import folded
from tools.site.frames import stops
from tools.site.links import TOKEN, Linker, broken_links
from tools.site.pages import shorten_docstrings
from tools.site.sliders import explorer_markdown
from tools.site.standalone import standalone

ROW = Row("SK 1", "The mean", "decompose", "NumPy", "literal")
PAPERS = "1_ambiguity", "2_theory"


def in_parts(*parts):
    return [c for c in chapters() if c.page.parts[0] in parts]


@pytest.mark.parametrize("chapter", chapters(), ids=lambda c: str(c.page))
def test_a_chapter_has_a_summary_and_no_broken_link(chapter):
    assert chapter.summary
    assert list(broken_links(chapter)) == []


@pytest.mark.parametrize(
    "chapter",
    in_parts("index.ipynb", *PAPERS, "3_practice", "4_guides"),
    ids=lambda c: str(c.page),
)
def test_a_chapter_ends_by_leading_to_the_next(chapter):
    following = dict(pairwise(chapters()))[chapter]
    *_, last = (c.source for c in chapter.cells if c.cell_type == "markdown")
    targets = [
        (chapter.source.parent / match["target"].partition("#")[0]).resolve()
        for match in TOKEN.finditer(last)
        if match["target"]
    ]
    assert following.source.resolve() in targets


@pytest.mark.parametrize(
    "chapter", in_parts(*PAPERS), ids=lambda c: str(c.page)
)
def test_the_papers_are_derived_without_our_estimators(chapter):
    estimators = {v.__name__ for v in entries() if is_estimator(v)}
    assert "EnsembleRegressor" in estimators
    code = "\n".join(c.source for c in chapter.cells if c.cell_type == "code")
    assert not estimators & set(re.findall(r"\w+", code))


def test_links_and_captions_are_fresh():
    assert list(weave.stale()) == [], "Run `make export`."


def figures():
    """Each figure's chapter and cell, and the two cells that follow."""
    for chapter in chapters():
        cells = [*chapter.cells, new_code_cell(), new_code_cell()]
        for i, cell in enumerate(cells):
            if "fig-alt" in options(cell):
                yield str(chapter.page), *cells[i : i + 3]


def nodes(cell, kind):
    tree = ast.parse(cell.source if cell.cell_type == "code" else "")
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def test_every_figure_has_a_caption_below_it():
    assert len(list(figures())) > 40
    assert [page for page, a, b, _ in figures() if not caption(a, b)] == []


def test_a_figure_is_drawn_before_a_check_that_says_what_it_expects():
    faults = [
        page
        for page, cell, _, checks in figures()
        if nodes(cell, ast.Assert)
        or not all(each.msg for each in nodes(checks, ast.Assert))
    ]
    assert faults == []


def test_a_reader_who_changes_the_noise_sees_the_picture_and_the_claim():
    notebook = standalone(in_parts("2_theory")[0])
    cell = next(c for c in notebook.cells if "fig-alt" in options(c))
    cell.source = cell.source.replace("None], 0.2)", "None], 2.0)")
    with pytest.raises(
        CellExecutionError, match=r"AssertionError.*: Expected: "
    ):
        nbclient.NotebookClient(notebook).execute()
    assert "image/png" in cell.outputs[-1].data


def test_a_figures_cell_draws_the_same_data_when_run_again():
    def shares_the_generator(cell):
        uses = [n for n in nodes(cell, ast.Name) if n.id == "rng"]
        return uses and all(isinstance(n.ctx, ast.Load) for n in uses)

    assert [p for p, cell, *_ in figures() if shares_the_generator(cell)] == []


def test_the_site_needs_no_file_of_the_repository():
    for chapter in chapters():
        for cell in standalone(chapter).cells:
            names = {node.id for node in nodes(cell, ast.Name)}
            assert "ConfigParser" not in names, chapter.page


@pytest.mark.parametrize(
    "guide", in_parts("4_guides"), ids=lambda c: str(c.page)
)
def test_a_guide_shows_every_name_that_it_uses(guide):
    cells = filter(is_shown, standalone(guide).cells)
    code = "\n".join(c.source for c in cells if c.cell_type == "code")
    command = [sys.executable, "-m", "ruff", "check", "--select=F821", "-"]
    subprocess.run(command, input=code.encode(), check=True)


def test_the_pages_workflow_names_the_repository(monkeypatch):
    chapter, home = chapters()[1], "https://example.org/some/book"
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://example.org")
    monkeypatch.setenv("GITHUB_REPOSITORY", "some/book")
    assert home in build.configuration()["website"]["page-footer"]
    page = build.notebook_page(chapter, chapter.source, 1, [])
    assert f"{home}/blob/HEAD/nbs/{chapter.page.as_posix()}" in page
    monkeypatch.delenv("GITHUB_REPOSITORY")
    assert "repository" not in str(build.configuration())


def test_nbdev_leaves_the_readme_alone(tmp_path):
    (tmp_path / "nbs").mkdir()
    for name in "pyproject.toml", "README.md", "nbs/index.ipynb":
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    # This is the step of nbdev-prepare that would write it.
    command = Path(sys.executable).with_name("nbdev-readme")
    subprocess.run(command, cwd=tmp_path, check=True)
    after, before = (root / "README.md" for root in (tmp_path, ROOT))
    assert after.read_bytes() == before.read_bytes()


def test_the_sidebar_has_every_part_in_reading_order():
    sidebar = (ROOT / "_quarto.yml").read_text("utf-8")
    parts = dict.fromkeys(c.page.parent.name for c in chapters()[1:])
    assert re.findall(r'contents: "(\w+)/\*\.ipynb"', sidebar) == list(parts)


def test_the_table_has_all_27_equations_of_the_papers():
    pages = {p.stem: text for p, text in build.reference_material().items()}
    assert pages["equations"].count("#check-") == 12 + 15


@pytest.mark.parametrize(
    "change",
    [
        {"tag": "SK 99"},
        {"function": "no_such_function"},
        {"asserted": "no such code"},
        {"where": "1_ambiguity/no_such_notebook"},
    ],
)
def test_an_entry_that_points_at_nothing_is_refused(change):
    linker = Linker(WRITTEN)
    assert "#check-" in ROW.markdown(linker)
    with pytest.raises(BookError):
        replace(ROW, **change).markdown(linker)


def test_a_missing_equation_is_refused():
    with pytest.raises(BookError, match="SK 1 to 2"):
        paper_rows([ROW], "SK", 2)


def test_equation_numbers_become_links_in_prose_only():
    linker = Linker(NOTEBOOKS / "1_ambiguity" / "any.ipynb", ["2"])
    assert linker("by (2)") == "by ([2](#equation-2))"
    assert linker("(SK 7 and 8)").count("01_student.ipynb#equation-sk-") == 2
    for text in "`f((2))`", "$x (2)$", "f(2)", "(1995)":
        assert linker(text) == text
    for text in "(3)", "(KV 99)", "[gone](gone.ipynb)":
        with pytest.raises(BookError):
            linker(text)


@pytest.mark.parametrize("n_sliders", [1, 2, 4])
def test_thinned_sliders_keep_their_ends_and_their_start(n_sliders):
    sliders = [Slider("a", "a", np.arange(50), 17)] * n_sliders
    grid = stops(sliders, max_steps=13, max_frames=100)
    assert prod(map(len, grid)) <= 100
    for values in grid:
        assert {0, 17, 49} <= set(values)
        assert values == sorted(set(values))


def test_labels_stay_text():
    slider = {"label": "a<b", "stops": ['"<b>'], "start": 0}
    frames = {"folder": "f", "size": (1, 1), "sliders": [slider]}
    assert "<b" not in explorer_markdown(frames, "<b>", "").replace("<but", "")


def test_imports_and_library_code_are_folded_and_the_rest_is_not():
    sources = [
        "#| default_exp a",
        "#| export\nfrom a import (\n    b,\n)",
        "import c",
        "#| export\ndef _f():\n    x = 1",
        "#| hide\nassert _f",
        "import d\n_f()",
    ]
    set_up, library, shown = folded([*map(new_code_cell, sources)])
    assert set_up.source.endswith("b,\n)\n\nimport c")
    assert '"Library code: `_f`"' in library.source
    assert shown.source == sources[-1]


def test_only_documented_functions_lose_their_parameter_lists():
    code = 'def f(a):\n    """Do.\n\n    Parameters\n    ----\n    a\n    """'
    assert shorten_docstrings(code, ["f"]) == 'def f(a):\n    """Do."""'
    assert shorten_docstrings(code, ["g"]) == code
    assert "Parameters" not in shorten_docstrings(f"def g(): 1\n{code}", ["f"])


@pytest.mark.parametrize("n_cores", [1, 2, 64])
def test_each_folder_is_rendered_once_and_the_home_page_last(n_cores):
    pages = [chapter.page for chapter in chapters()]
    dealt = quarto.shares(pages, n_cores)
    assert sorted(chain(*dealt)) == sorted({page.parts[0] for page in pages})
    assert all(dealt)
    assert "index.ipynb" in dealt[-1]


def test_a_missing_quarto_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BookError, match="needs Quarto"):
        build.build(["index"])
