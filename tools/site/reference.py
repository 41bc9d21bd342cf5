"""The API reference, from the docstrings of everything that is public."""

import doctest
import inspect
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

import griffe

from tools.site.api import Entry, comes_from, entries, is_estimator, members
from tools.site.book import NOTEBOOKS, Chapter, chapters, link
from tools.site.links import Linker
from tools.site.pages import front_matter
from tools.site.signatures import attribute_type, signature

TITLES = {
    "models": "Functions of models, and the ridge planner",
    "core": "Functions of predictions",
    "theory": "The theory of linear students",
    "figures": "Figures and widgets",
}
# The appendix exports these, but an earlier chapter says what they are for.
INTRODUCED_IN = {"ensemble_lit.holdout_masks": "1_ambiguity/03_holdouts.ipynb"}
# scikit-learn gives these to every estimator.
FITTED = {
    "n_features_in_": "The number of columns that `fit` saw.",
    "feature_names_in_": "Their names, if they all had text for a name.",
}


def _prose(text: str) -> str:
    # An option such as "auto" is code, and must keep its straight quotes.
    return re.sub(
        r'`.*?`|("\w+")', lambda m: f"`{m[1]}`" if m[1] else m[0], text
    )


def _rubric(title: str) -> str:
    return f"[{title}]{{.rubric}}"


def _definitions(items: Iterable[tuple[str, str]]) -> str:
    terms: list[tuple[list[str], str]] = []
    for term, text in items:
        if terms and terms[-1][1] == text:
            terms[-1][0].append(term)  # "a, b" share one description
        else:
            terms.append(([term], text))
    return "\n\n".join(
        ", ".join(f"`{name}`" for name in names)
        + f"\n:   {indent(_prose(text), '    ').lstrip()}"
        for names, text in terms
    )


def _script(session: str) -> str:
    """A doctest as code to paste, with what it prints in comments."""
    steps = doctest.DocTestParser().get_examples(session)
    code = "".join(step.source + indent(step.want, "# ") for step in steps)
    return f"```python\n{code}```"


def _section(section: griffe.DocstringSection) -> str:
    value = section.value
    if isinstance(value, str):
        return _prose(value)
    title = _rubric(section.title or section.kind.value.capitalize())
    if isinstance(value, griffe.DocstringAdmonition):
        return f"{title}\n\n{_prose(value.description)}"
    if isinstance(section, griffe.DocstringSectionExamples):
        blocks = [
            _prose(text) if kind.value == "text" else _script(text)
            for kind, text in value
        ]
        return "\n\n".join([title, *blocks])
    items = (
        (getattr(item, "name", "") or item.annotation, item.description)
        for item in value
    )
    return f"{title}\n\n{_definitions(items)}"


def _sections(value: Any) -> list[griffe.DocstringSection]:
    text = inspect.getdoc(value) or ""
    return griffe.Docstring(text).parse("numpy", warnings=False)


def _docstring(value: Any) -> Iterator[str]:
    """All but the attributes, which come from more than one docstring."""
    for section in _sections(value):
        if section.kind.value != "attributes":
            yield _section(section)


def _attributes(cls: type) -> Iterator[str]:
    """Those that the class or its parents describe, and its properties."""
    found = {
        name: inspect.getdoc(function) or ""
        for name, function, is_property in members(cls)
        if is_property and comes_from("ensemble_lit", function)
    }
    for base in cls.__mro__:
        for section in _sections(base) if base.__doc__ else []:
            if section.kind.value == "attributes":
                for item in section.value:
                    for name in item.name.split(", "):
                        found.setdefault(name, item.description)
    if is_estimator(cls):
        found |= {name: found.get(name, text) for name, text in FITTED.items()}
    if found:
        yield "## Attributes" if is_estimator(cls) else _rubric("Attributes")
        yield _definitions(
            (f"{name}: {attribute_type(cls, name)}".removesuffix(": "), text)
            for name, text in found.items()
        )


def _inherited(function: Any) -> str:
    """The first paragraph of scikit-learn's docstring, without its markup."""
    text = (inspect.getdoc(function) or "").partition("\n\n")[0]
    text = re.sub(r":\w+:`([^`<]*?)\s*(?:<.*?>)?`", r"\1", text)
    return f"{text} Inherited from scikit-learn."


def _methods(cls: type) -> Iterator[str]:
    """`fit` and `predict` first, and the getters and setters last."""

    def place(member: tuple[str, Any, bool]) -> int:
        verb = member[0].partition("_")[0]
        return {"fit": -2, "predict": -1, "get": 1, "set": 1}.get(verb, 0)

    level = "##" if is_estimator(cls) else "###"
    for name, function, is_property in sorted(members(cls), key=place):
        is_ours = comes_from("ensemble_lit", function)
        if not is_property and (is_ours or comes_from("sklearn", function)):
            yield f"{level} `.{name}` {{#{cls.__name__}.{name} .member}}"
            yield signature(name, function)
            yield from (
                _docstring(function) if is_ours else [_inherited(function)]
            )


def _chapter(entry: Entry) -> Chapter:
    if entry.name in INTRODUCED_IN:
        return Chapter(NOTEBOOKS / INTRODUCED_IN[entry.name])
    return {c.module: c for c in chapters()}[entry.value.__module__]


def _entry(entry: Entry) -> Iterator[str]:
    linker, chapter = Linker(NOTEBOOKS / entry.page), _chapter(entry)
    namespace, _, name = entry.name.rpartition(".")
    if entry.anchor:
        yield f"## `{name}` {{#{entry.anchor}}}"
    yield (
        f"[In `{namespace}`. Explained in "
        f"[{chapter.title}]({link(entry.page, chapter.page)}).]{{.origin}}"
    )
    # A result with private fields is for the library to make.
    if not any(p[0] == "_" for p in inspect.signature(entry.value).parameters):
        yield signature(name, entry.value)
    yield from map(linker, _docstring(entry.value))
    if inspect.isclass(entry.value):
        yield from map(linker, _attributes(entry.value))
        yield from map(linker, _methods(entry.value))


def _link_estimators(text: str, page: Path) -> str:
    """Make "As for `EnsembleRegressor`" lead there."""
    for entry in entries().values():
        if is_estimator(entry.value) and entry.page != page:
            name = f"`{entry.value.__name__}`"
            text = text.replace(name, f"[{name}]({entry.page.name})")
    return text


def reference_pages() -> Iterator[tuple[Path, str]]:
    """A page for each estimator, then one for the rest of each sub-package."""
    ordered = sorted(
        entries().values(),
        key=lambda e: (_chapter(e).page, inspect.isclass(e.value)),
    )
    titles = {e.page: e.page.stem for e in ordered if is_estimator(e.value)}
    titles |= {Path("api", f"{part}.md"): name for part, name in TITLES.items()}
    for order, (page, title) in enumerate(titles.items(), 1):
        here = (entry for entry in ordered if entry.page == page)
        blocks = [block for entry in here for block in _entry(entry)]
        head = front_matter(title=title, order=order)
        yield page, _link_estimators("\n\n".join([head, *blocks]), page)
