"""The main command's options; its notebook runs the real experiments."""

import io
import subprocess
import sys

import pytest

from ensemble_lit.figures import Claim, Reproduction
from ensemble_lit.figures import main as command
from ensemble_lit.figures.style import new_figure


@pytest.fixture
def calls(monkeypatch, tmp_path):
    """Swap the experiments for instant ones, and list how they are called."""
    seen, real = [], command.three_errors

    def with_figure(*arguments):
        seen.append(arguments)
        return Reproduction([Claim("A", "σ²", "1", True)], new_figure((1, 1)))

    def without(*_):
        return Reproduction([Claim("B", "false", "2", False)])

    both = {"drawn": with_figure, "bare": without}
    monkeypatch.setattr(command, "REPRODUCTIONS", both)
    monkeypatch.setattr(
        command,
        "three_errors",
        lambda X, y, _, seed: real(X[:20], y[:20], 2, seed),
    )
    monkeypatch.chdir(tmp_path)
    return seen


def test_defaults(calls, tmp_path, capsys):
    command.main([])
    assert calls == [("quick", 0)]
    assert [p.name for p in tmp_path.glob("*_figures/*")] == ["drawn.png"]
    printed = capsys.readouterr().out
    assert "NO     false" in printed
    assert "1 of 2 claims hold" in printed


def test_options(calls, tmp_path):
    command.main(["--full", "--seed=7", "--out=a/b c", "--format=pdf"])
    assert calls == [("full", 7)]
    assert (tmp_path / "a/b c/drawn.pdf").read_bytes().startswith(b"%PDF")


def test_the_seed_fixes_what_is_printed(calls, capsys):
    printed = []
    for seed in "112":
        command.main(["--seed", seed])
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] != printed[2]


@pytest.mark.parametrize(
    "arguments", ["--out taken", "--out taken/a", "--seed -1", "--full --quick"]
)
def test_bad_options_are_named_before_any_work(
    arguments, calls, tmp_path, capsys
):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="2"):
        command.main(arguments.split())
    printed, complaint = capsys.readouterr()
    assert arguments.split()[0] in complaint.partition("error:")[2]
    assert (printed, calls) == ("", [])


def test_a_terminal_without_greek(calls, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    command.main([])
    assert b"claims hold" in terminal.buffer.getvalue()


def test_the_package_runs_as_a_module(tmp_path):
    arguments = [sys.executable, "-m", "ensemble_lit", "--help"]
    assert b"--full" in subprocess.check_output(arguments, cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []
