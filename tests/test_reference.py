"""The API reference is complete, and its examples run."""

import doctest
import inspect
import re
from functools import cache

import pytest
from sklearn.datasets import load_iris
from test_kv_figures import brief_training  # noqa: F401

from ensemble_lit import EnsembleClassifier, EnsembleRegressor, decompose
from tools.site.api import entries, is_estimator
from tools.site.reference import reference_pages

ESTIMATORS = list(filter(is_estimator, entries()))
FUNCTIONS = [value for value in entries() if not inspect.isclass(value)]


def name(value):
    return value.__name__


@cache
def pages():
    return dict(reference_pages())


def page(value):
    return pages()[entries()[value].page]


def test_everything_public_has_a_docstring():
    assert [e.name for e in entries().values() if not e.value.__doc__] == []


@pytest.mark.parametrize("value", ESTIMATORS + FUNCTIONS, ids=name)
def test_every_estimator_and_function_has_an_example(value):
    assert ">>>" in value.__doc__


# KV's figures train for many seconds, which their chapters do in full.
@pytest.mark.usefixtures("brief_training")
@pytest.mark.parametrize(
    "value", [v for v in entries() if ">>>" in (v.__doc__ or "")], ids=name
)
def test_an_example_runs_from_an_empty_folder(value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parser, text = doctest.DocTestParser(), inspect.getdoc(value)
    example = parser.get_doctest(text, {}, name(value), None, 0)
    assert not doctest.DocTestRunner().run(example).failed


def test_an_example_on_the_site_can_be_pasted(capsys):
    entry = page(decompose).partition("## `decompose`")[2]
    code = entry.partition("[Examples]")[2].split("```")[1]
    exec(code.removeprefix("python"), {})
    assert code.endswith(f"# {capsys.readouterr().out}")


@pytest.mark.parametrize("cls", ESTIMATORS, ids=name)
def test_an_estimators_page_has_all_its_attributes_and_methods(cls):
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = cls().fit(X[::3], y[::3])
    attributes = page(cls).partition("## Attributes")[2].partition("\n## ")[0]
    missing = [
        each
        for each in dir(model)
        if not each.startswith("_")
        and each not in model.get_params()
        and (
            f"`{each}" not in attributes
            if each.endswith("_")
            else f"## `.{each}`" not in page(cls)
        )
    ]
    assert missing == []


def test_arguments_have_types():
    assert "n_members: int = 10" in page(EnsembleRegressor)
    assert "y: ArrayLike" in page(decompose)
    assert "random_state: int | Generator |" in page(EnsembleRegressor)
    assert "-> NDArray[float64]" in page(EnsembleRegressor)


def test_a_page_begins_with_fit_and_leads_to_those_it_names():
    text = page(EnsembleClassifier)
    assert text.partition("## `.")[2].startswith("fit`")
    assert "[`EnsembleRegressor`](EnsembleRegressor.md)" in text


def test_no_private_field_is_shown():
    assert re.findall(r"[( ]_\w+: ", "".join(pages().values())) == []


@pytest.mark.parametrize("result", ["RidgePlan", "BiasVariance", "Ranges"])
def test_results_are_documented(result):
    assert any(f"## `{result}`" in text for text in pages().values())
