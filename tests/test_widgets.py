"""The widget helper shows exactly what its sliders say."""

import matplotlib
import numpy as np
import pytest

from ensemble_lit.figures.widgets import Explorer, Slider, progress

X = np.linspace(1, 2, 20)
SLIDERS = [Slider("a", "a", [1, 2, 3], start=2)]


def curves(ax, a):
    ax.plot(X, X**a, label=f"power {a}")
    ax.fill_between(X, 0, a * X, alpha=0.3)
    ax.errorbar(X[::5], a * X[::5], 0.2, label="points")
    ax.legend()
    ax.set_title(f"a = {a}")


def bars(ax, a):
    ax.bar(range(a), range(1, a + 1))
    ax.annotate("here", (0, 1), (0.2, 0.5), arrowprops={"arrowstyle": "->"})


def surface(ax, a):
    ax.imshow(np.outer(X, X**a), aspect="auto")
    ax.contour(np.outer(X, X**a), colors="white")


def rescaled(ax, a):
    ax.scatter(X, X)
    ax.set(xlim=(0, 3), ylim=(0.5, a), ylabel=f"y{a}")


def explorer(draw):
    return Explorer(lambda figure: figure.subplots(), draw, SLIDERS, (3, 2))


@pytest.mark.parametrize("draw", [curves, bars, surface, rescaled])
def test_a_picture_does_not_depend_on_earlier_moves(draw):
    used = explorer(draw).renderer()
    earlier = [used(a=a) for a in (3, 2)]
    assert used(a=1) == explorer(draw).renderer()(a=1)
    assert used(a=1) not in earlier


@pytest.mark.parametrize("draw", [curves, bars, surface, rescaled])
def test_the_fast_picture_is_the_ordinary_figure(draw):
    canvas = explorer(draw).figure().canvas
    canvas.draw()
    ordinary = np.asarray(canvas.buffer_rgba())[..., :3].astype(int)
    fast = np.asarray(explorer(draw).renderer()())
    # The fast one paints over the axes' lines, and is laid out once only.
    assert (abs(ordinary - fast).max(2) > 128).mean() < 0.02


def test_global_settings_are_untouched():
    before = matplotlib.rcParams.copy()
    explorer(curves).widget().controls["a"].value = 3
    changed = {k for k, v in dict.items(before) if k != "backend"}
    assert all(matplotlib.rcParams[k] == before[k] for k in changed)


def test_reset_redraws_once():
    calls = []
    sliders = [*SLIDERS, Slider("b", "b", ["x", "y"], start="x")]
    panel = Explorer(
        lambda figure: figure.subplots(),
        lambda ax, **values: calls.append(values),
        sliders,
    ).widget()
    panel.controls["a"].value, panel.controls["b"].value = 3, "y"
    calls.clear()
    panel.reset.click()
    assert calls == [{"a": 2, "b": "x"}]


def test_the_number_on_show_follows_its_slider():
    panel = explorer(curves).widget()
    control, number = panel.children[1].children
    control.value = 3
    assert (number.value, control.readout) == ("3", False)
    panel.reset.click()
    assert number.value == "2"


def test_a_failed_drawing_hides_the_old_picture():
    panel = explorer(lambda ax, a: ax.plot([1 / (a - 3)])).widget()
    with pytest.raises(ZeroDivisionError):
        panel.controls["a"].value = 3
    assert panel.image.layout.visibility == "hidden"
    assert "ZeroDivisionError" in panel.message.value
    panel.controls["a"].value = 1
    assert panel.image.layout.visibility == "visible"


def test_progress_fills_the_bar_and_then_hides_it():
    panel = explorer(lambda ax, a: list(progress(range(4)))).widget()
    seen = []
    panel.bar.observe(lambda change: seen.append(change.new), "value")
    panel.controls["a"].value = 3
    assert seen == [0, 0.25, 0.5, 0.75]
    assert panel.bar.layout.visibility == "hidden"


def test_stops_are_the_values_on_show():
    slider = Slider("k", "K", [np.inf, np.int64(1000), 1 / 3], start=10)
    assert slider.values == [0.333, 10, 1000, np.inf]
    shown = [slider.text(value) for value in slider.values]
    assert shown == ["0.333", "10", "1000", "∞"]
