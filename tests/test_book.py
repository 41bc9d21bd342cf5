"""The book's references lead somewhere; none of this needs Quarto."""

import re
from dataclasses import replace
from itertools import pairwise
from math import prod

import numpy as np
import pytest
from nbformat.v4 import new_code_cell
from sklearn.base import BaseEstimator

from ensemble_lit.figures import Slider
from tools.site import build
from tools.site.book import NOTEBOOKS, ROOT, BookError, chapters
from tools.site.equations import Row, paper_rows
from tools.site.folds import folded
from tools.site.frames import stops
from tools.site.links import TOKEN, Linker, broken_links
from tools.site.pages import shorten_docstrings
from tools.site.reference import entries
from tools.site.sliders import explorer_markdown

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
    estimators = {
        value.__name__
        for value in entries()
        if isinstance(value, type) and issubclass(value, BaseEstimator)
    }
    assert "EnsembleRegressor" in estimators
    code = "\n".join(c.source for c in chapter.cells if c.cell_type == "code")
    assert not estimators & set(re.findall(r"\w+", code))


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
    assert "#check-" in ROW.markdown()
    with pytest.raises(BookError):
        replace(ROW, **change).markdown()


def test_a_missing_equation_is_refused():
    with pytest.raises(BookError, match="SK 1 to 2"):
        paper_rows([ROW], "SK", 2)


def test_everything_public_has_a_docstring():
    assert [e.name for e in entries().values() if not e.value.__doc__] == []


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


def test_a_missing_quarto_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BookError, match="needs Quarto"):
        build.build(["index"])
