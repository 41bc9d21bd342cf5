"""The notebooks are the only source, and imports point one way."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest
from nbdev.export import nb_export

ROOT = Path(__file__).parents[1]
LAYERS = ["core", "theory", "models", "figures"]


def exported(package):
    paths = sorted(package.glob("*/**/[!_]*.py"))
    return {
        path.relative_to(package): path.read_text("utf-8") for path in paths
    }


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            name = "." * node.level + (node.module or "")
            base = resolve_name(
                name, ".".join(path.relative_to(ROOT).parts[:-1])
            )
            yield from (f"{base}.{alias.name}" for alias in node.names)


def test_exports_are_fresh(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_bytes(
        (ROOT / "pyproject.toml").read_bytes()
    )
    monkeypatch.chdir(tmp_path)
    for source in ROOT.glob("nbs/[!._]*/*.ipynb"):
        copy = tmp_path / source.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(source.read_bytes())
        nb_export(str(copy), str(tmp_path / "ensemble_lit"))
    fresh, kept = (exported(root / "ensemble_lit") for root in (tmp_path, ROOT))
    stale = [
        p for p in fresh.keys() | kept.keys() if fresh.get(p) != kept.get(p)
    ]
    assert fresh
    assert not stale, "Run `make export`, and delete modules with no notebook."


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_backward(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    barred = {"nbdev", "fastcore", "configparser", "pandas"}
    if layer != "figures":
        barred |= {"matplotlib", "ipywidgets"}
    for path in (ROOT / "ensemble_lit" / layer).rglob("*.py"):
        for name in imports(path):
            top, inner, *_ = *name.split("."), None
            assert top not in barred, f"{path} imports {name}"
            if top == "ensemble_lit":
                assert inner in allowed, f"{path} imports {name}"


def test_importing_the_library_loads_no_graphics():
    code = "import sys, ensemble_lit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not {"matplotlib", "ipywidgets", "nbdev"} & set(loaded.split())
