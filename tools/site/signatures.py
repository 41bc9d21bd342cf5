"""Signatures and types for the reference, as the source spells them."""

import inspect
import re
from functools import cache
from typing import Any

import griffe

from tools.site.api import comes_from
from tools.site.book import ROOT


class _Text(str):
    """Text that a signature shows without quotes."""

    __repr__ = str.__str__


@cache
def _package() -> Any:
    return griffe.load("ensemble_lit", search_paths=[ROOT])


@cache
def _aliases() -> dict[str, str]:
    """Our `type` statements, which the reader cannot be expected to know."""
    found, modules = {}, [_package()]
    for module in modules:
        for name, member in module.members.items():
            if member.is_alias:  # an import
                continue
            if member.is_module:
                modules.append(member)
            elif member.is_type_alias:
                found[name] = str(member.value)
    return found


def _source(value: Any) -> Any:
    return _package().modules_collection[
        f"{value.__module__}.{value.__qualname__}"
    ]


def _spelled(annotation: object) -> Any:
    if annotation is None:
        return inspect.Parameter.empty
    text = re.sub(r"\w+", lambda w: _aliases().get(w[0], w[0]), str(annotation))
    return _Text(re.sub(r"\bnp\.(random\.)?", "", text))


def attribute_type(cls: type, name: str) -> str:
    """The type of a field or property, or "" if the source gives none."""
    member = _source(cls).all_members.get(name)
    annotation = getattr(member, "annotation", None)
    return _spelled(annotation) if annotation else ""


def signature(name: str, value: Any) -> str:
    """A call with its types, on several lines if it is long."""
    types, result = {}, None
    if comes_from("ensemble_lit", value):
        source = _source(value)
        types = {each.name: each.annotation for each in source.parameters}
        result = getattr(source, "returns", None)
    parameters = [
        each.replace(annotation=_spelled(types.get(each.name)))
        for each in inspect.signature(value).parameters.values()
        if each.name != "self"
    ]
    arguments = str(inspect.Signature(parameters))[1:-1]
    returns = f" -> {_spelled(result)}" if result else ""
    if len(f"{name}({arguments}){returns}") > 72:
        lines = re.sub(r", (?=\*|\w+[:=])", ",\n    ", arguments)
        arguments = f"\n    {lines},\n"
    return f"```python\n{name}({arguments}){returns}\n```"
