"""The package works outside the checkout, in environments made from nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
FIGURES = [f"{paper}_figure_{n}" for paper in ("kv", "sk") for n in (1, 2, 3)]


def run(*command, cwd):
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    env["OMP_NUM_THREADS"] = "1"
    done = subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done


def install(folder, *requirements, python=sys.executable):
    run(python, "-m", "venv", "env", cwd=folder)
    python = folder / "env" / "bin" / "python"
    run(python, "-m", "pip", "install", *requirements, cwd=folder)
    return python


def check_main_command(python, folder):
    done = run(python, "-m", "ensemble_lit", cwd=folder)
    assert "claims hold" in done.stdout
    pictures = sorted((folder / "ensemble_lit_figures").iterdir())
    assert [picture.stem for picture in pictures] == FIGURES
    for picture in pictures:
        with Image.open(picture) as image:
            assert len(image.getcolors(2**24)) > 50
    return done


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """A wheel built from the source distribution."""
    out = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", out, cwd=ROOT)
    return next(out.glob("*.whl"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_command_needs_nothing_from_the_checkout(
    source, wheel, tmp_path
):
    # The git URL installs the last commit, not the working tree.
    requirement = {"wheel": wheel, "git": f"git+{ROOT.as_uri()}"}[source]
    python = install(tmp_path, requirement)
    installed = {path.name for path in tmp_path.glob("env/lib/*/site-*/*")}
    assert not installed & {"nbdev", "fastcore", "pandas", "tools", "tests"}
    assert list(tmp_path.glob("env/lib/*/site-*/ensemble_lit/py.typed"))
    assert not list(tmp_path.rglob("settings.ini"))
    assert "Warning" not in check_main_command(python, tmp_path).stderr


@pytest.mark.skipif(not shutil.which("python3.15"), reason="needs python3.15")
def test_the_newest_python_and_libraries_pass_the_tests(wheel, tmp_path):
    python = install(tmp_path, f"{wheel}[dev]", python="python3.15")
    run(python, "-m", "pytest", "-q", "-n", "auto", "tests", cwd=ROOT)


def test_make_replaces_an_environment_whose_python_is_too_old(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    old = tmp_path / ".venv" / "bin" / "python"
    old.parent.mkdir(parents=True)
    old.write_text("#!/bin/sh\nexit 1\n")  # as an old one answers the check
    old.chmod(0o755)
    (ready := tmp_path / ".venv" / "ready").touch()
    make = "make", ".venv/ready"
    with pytest.raises(AssertionError, match="needs Python"):
        run(*make, f"PYTHON={old}", cwd=tmp_path)
    run(*make, f"PYTHON={sys.executable}", cwd=tmp_path)
    run(old, "-c", "import pip", cwd=tmp_path)
    made = ready.stat().st_mtime_ns
    run(*make, cwd=tmp_path)
    assert ready.stat().st_mtime_ns == made
