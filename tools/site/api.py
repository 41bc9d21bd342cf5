"""What is public: all that is re-exported, and the types that it returns."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, get_args, get_origin

from sklearn.base import BaseEstimator

PARTS = "models", "core", "theory", "figures"
# An object takes its name from the first of these that offers it.
NAMESPACES = ["ensemble_lit", *(f"ensemble_lit.{part}" for part in PARTS)]


def is_estimator(value: Any) -> bool:
    return inspect.isclass(value) and issubclass(value, BaseEstimator)


def comes_from(package: str, value: Any) -> bool:
    """Whether `value` is a function or class that `package` defines."""
    defined = inspect.isclass(value) or inspect.isroutine(value)
    module = getattr(value, "__module__", None) or ""
    return defined and module.startswith(f"{package}.")


@dataclass(frozen=True)
class Entry:
    """A public function or class, and the dotted name to import it by."""

    name: str
    value: Any

    @property
    def page(self) -> Path:
        """An estimator has a page of its own; the rest share their part's."""
        if is_estimator(self.value):
            return Path("api", f"{self.value.__name__}.md")
        return Path("api", self.value.__module__.split(".")[1] + ".md")

    @property
    def anchor(self) -> str:
        return "" if is_estimator(self.value) else self.name


def members(cls: type) -> Iterator[tuple[str, Any, bool]]:
    """Each public member's name, its function, and whether it is a property."""
    names = (name for base in reversed(cls.__mro__) for name in vars(base))
    for name in dict.fromkeys(names):
        if not name.startswith("_"):
            member: Any = getattr(cls, name, None)
            if isinstance(member, property):
                yield name, member.fget, True
            elif isinstance(member, cached_property):
                yield name, member.func, True
            elif inspect.isroutine(member):
                yield name, member, False


def _offered(namespace: str) -> Iterator[Entry]:
    module = import_module(namespace)
    for name in getattr(module, "__all__", []):
        value, dotted = getattr(module, name), f"{namespace}.{name}"
        if comes_from("ensemble_lit", value):
            yield Entry(dotted, value)
        elif inspect.ismodule(value) and dotted not in NAMESPACES:
            yield from _offered(value.__name__)


def _classes(annotation: Any) -> Iterator[Any]:
    """Our public classes, in an annotation such as `list[Claim] | None`."""
    cls = get_origin(annotation) or annotation
    if comes_from("ensemble_lit", cls) and not cls.__name__.startswith("_"):
        yield cls
    for argument in get_args(annotation):
        yield from _classes(argument)


def _results(value: Any) -> Iterator[Any]:
    """The classes that a function returns, or a class's members do."""
    is_class = inspect.isclass(value)
    functions = [f for _, f, _ in members(value)] if is_class else [value]
    for function in functions:
        yield from _classes(inspect.signature(function).return_annotation)


@cache
def entries() -> dict[Any, Entry]:
    """Every public function and class."""
    found: dict[Any, Entry] = {}
    for namespace in NAMESPACES:
        for entry in _offered(namespace):
            found.setdefault(entry.value, entry)
    for cls in [cls for value in found for cls in _results(value)]:
        found.setdefault(cls, Entry(f"{cls.__module__}.{cls.__name__}", cls))
    return found
