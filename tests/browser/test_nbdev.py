"""An nbdev user's `nbdev-docs` does no harm. This test needs Quarto."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools.site.book import ROOT


@pytest.mark.skipif(not shutil.which("quarto"), reason="Quarto is not on PATH")
def test_nbdev_docs_names_the_right_command_and_leaves_no_litter(tmp_path):
    def run(*command):
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True
        )

    for folder in "nbs", "ensemble_lit":
        (tmp_path / folder).mkdir()
    files = ".gitignore", "pyproject.toml", "nbs/_quarto.yml", "nbs/index.ipynb"
    for name in files:
        shutil.copy(ROOT / name, tmp_path / name)
    run("git", "init")
    run("git", "add", ".")
    built = run(Path(sys.executable).with_name("nbdev-docs"))
    assert "Build this site with make docs" in built.stderr
    assert not (tmp_path / "_docs").exists()
    status = run("git", "status", "--porcelain").stdout.splitlines()
    assert status == [f"A  {name}" for name in sorted(files)]
