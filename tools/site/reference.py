"""The API reference, from the docstrings of everything that is re-exported."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import griffe

from tools.site.book import NOTEBOOKS, Chapter, chapters, link
from tools.site.links import Linker
from tools.site.pages import front_matter

TITLES = {
    "models": "Estimators and the ridge planner",
    "core": "Functions of predictions",
    "theory": "The theory of linear students",
    "figures": "Figures and widgets",
}
# An object takes its name from the first of these that offers it.
NAMESPACES = ["ensemble_lit", *(f"ensemble_lit.{part}" for part in TITLES)]
# The appendix exports these, but an earlier chapter says what they are for.
INTRODUCED_IN = {"ensemble_lit.holdout_masks": "1_ambiguity/03_holdouts.ipynb"}


@dataclass(frozen=True)
class Entry:
    """A public function or class, and the dotted name to import it by."""

    name: str
    value: Any

    @property
    def page(self) -> Path:
        return Path("api", self.value.__module__.split(".")[1] + ".md")


def _is_ours(value: Any) -> bool:
    defined = inspect.isclass(value) or inspect.isroutine(value)
    module = getattr(value, "__module__", None) or ""
    return defined and module.startswith("ensemble_lit.")


def _offered(namespace: str) -> Iterator[Entry]:
    module = import_module(namespace)
    for name in getattr(module, "__all__", []):
        value, dotted = getattr(module, name), f"{namespace}.{name}"
        if _is_ours(value):
            yield Entry(dotted, value)
        elif inspect.ismodule(value) and dotted not in NAMESPACES:
            yield from _offered(value.__name__)


@cache
def entries() -> dict[Any, Entry]:
    """Every public function and class."""
    found: dict[Any, Entry] = {}
    for namespace in NAMESPACES:
        for entry in _offered(namespace):
            found.setdefault(entry.value, entry)
    return found


def _signature(name: str, value: Any) -> str:
    """The call without annotations, on several lines if it is long."""
    signature = inspect.signature(value)
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    call = inspect.Signature(bare)
    if len(f"{name}{call}") > 72:
        body = re.sub(r", (?=[\w*]+(?:[=,]|$))", ",\n    ", str(call)[1:-1])
        return f"```python\n{name}(\n    {body},\n)\n```"
    return f"```python\n{name}{call}\n```"


def _section(section: griffe.DocstringSection) -> str:
    value = section.value
    if isinstance(value, str):
        return value
    title = f"[{section.title or section.kind.value.capitalize()}]{{.rubric}}"
    if isinstance(value, griffe.DocstringAdmonition):
        return f"{title}\n\n{value.description}"
    if isinstance(section, griffe.DocstringSectionExamples):
        blocks = [
            text if kind.value == "text" else f"```python\n{text}\n```"
            for kind, text in value
        ]
        return "\n\n".join([title, *blocks])
    items: list[tuple[list[str], str]] = []
    for item in value:
        name = getattr(item, "name", "") or item.annotation
        if items and items[-1][1] == item.description:
            items[-1][0].append(name)  # "a, b" share one description
        else:
            items.append(([name], item.description))
    definitions = [
        f"`{', '.join(names)}`\n:   " + text.replace("\n", "\n    ")
        for names, text in items
    ]
    return "\n\n".join([title, *definitions])


def _docstring(value: Any) -> str:
    # An option such as "auto" is code, and must keep its straight quotes.
    text = re.sub(
        r'`.*?`|>>> .*|("\w+")',
        lambda match: f"`{match[1]}`" if match[1] else match[0],
        inspect.getdoc(value) or "",
    )
    sections = griffe.Docstring(text).parse("numpy", warnings=False)
    return "\n\n".join(map(_section, sections))


def _members(cls: type, shown: dict[Any, str]) -> Iterator[str]:
    """This package's methods and properties of a class, in order of definition.

    One that an earlier class has `shown` is only linked to.
    """
    names = (name for base in reversed(cls.__mro__) for name in vars(base))
    shared, own = [], []
    for name in dict.fromkeys(names):
        member: Any = getattr(cls, name, None)
        is_property = isinstance(member, property)
        function = member.fget if is_property else member
        if name.startswith("_") or not _is_ours(function):
            continue
        if function in shown:
            shared.append(f"[`{name}`](#{shown[function]})")
            continue
        shown[function] = f"{cls.__name__}.{name}"
        own.append(f"### `.{name}` {{#{shown[function]} .member}}")
        if not is_property:
            own.append(_signature(name, function))
        own.append(_docstring(function))
    if shared:
        yield f"[Also has]{{.rubric}}\n\n{', '.join(shared)}"
    yield from own


def _chapter(entry: Entry) -> Chapter:
    if entry.name in INTRODUCED_IN:
        return Chapter(NOTEBOOKS / INTRODUCED_IN[entry.name])
    return {c.module: c for c in chapters()}[entry.value.__module__]


def _entry(entry: Entry, shown: dict[Any, str]) -> Iterator[str]:
    linker, chapter = Linker(NOTEBOOKS / entry.page), _chapter(entry)
    namespace, _, name = entry.name.rpartition(".")
    yield f"## `{name}` {{#{entry.name}}}"
    yield (
        f"[In `{namespace}`. Explained in "
        f"[{chapter.title}]({link(entry.page, chapter.page)}).]{{.origin}}"
    )
    yield _signature(name, entry.value)
    yield linker(_docstring(entry.value))
    if inspect.isclass(entry.value):
        yield from map(linker, _members(entry.value, shown))


def reference_pages() -> Iterator[tuple[Path, str]]:
    """One page for each sub-package, in the order of the chapters."""
    for order, (part, title) in enumerate(TITLES.items(), 1):
        page = Path("api", f"{part}.md")
        here = [entry for entry in entries().values() if entry.page == page]
        here.sort(key=lambda e: (_chapter(e).page, inspect.isclass(e.value)))
        shown: dict[Any, str] = {}
        blocks = [block for entry in here for block in _entry(entry, shown)]
        head = front_matter(title=title, order=order)
        yield page, "\n\n".join([head, *blocks])
