"""SK's figures draw the theory, wherever their sliders stand."""

import numpy as np
import pytest

from ensemble_lit.figures import Overlay, sk_figure_1, sk_figure_2, sk_figure_3

FIGURES = [sk_figure_1, sk_figure_2, sk_figure_3]


def curves(ax):
    return [line.get_data() for line in ax.lines if len(line.get_xdata()) > 20]


def test_figure_1_shows_the_reference_values():
    left, right = sk_figure_1().figure().axes
    error, mean_error, ambiguity = (np.interp(0.2, *xy) for xy in curves(left))
    assert (error, mean_error) == pytest.approx((0.364927552, 0.52999894))
    assert ambiguity == pytest.approx(mean_error - error)
    assert curves(right)[0][1][0] == pytest.approx(0.36663898)


def test_the_stars_of_figure_2_lie_on_their_curves():
    ax = sk_figure_2().figure().axes[0]
    stars = [line for line in ax.lines if line.get_marker() == "*"]
    full, hollow = (line.get_xydata() for line in stars[-2:])
    assert hollow[:, 1] == pytest.approx([0.35826], abs=1e-5)
    assert full[[0, -1], 1] == pytest.approx([0.49807, 0.91987], abs=1e-5)
    for (x, y), curve in zip(full, curves(ax)[1:], strict=True):
        assert np.interp(x, *curve) == pytest.approx(y, abs=0.003)


def test_figure_3_shows_the_reference_values():
    wanted = [0.28997, 0.29475, 0.27016], [0.38019, 0.69169, 0.45453]
    for ax, values in zip(sk_figure_3().figure().axes, wanted, strict=True):
        drawn = [np.interp(0.1, *xy) for xy in curves(ax)[:3]]
        assert drawn == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize("make", FIGURES)
def test_every_slider_changes_the_picture_and_leaves_no_trace(make):
    explorer = make()
    render = explorer.renderer()
    opening = render()
    for slider in explorer.sliders:
        for value in {slider.values[0], slider.values[-1]} - {slider.start}:
            assert render(**{slider.name: value}) != opening
    for end in 0, -1:
        render(**{each.name: each.values[end] for each in explorer.sliders})
    assert render() == opening


@pytest.mark.parametrize("make", FIGURES)
def test_the_overlay_is_optional_and_follows_its_seed(make):
    def picture(overlay):
        return make(overlay).renderer()(n_members=3)

    points = picture(Overlay(10, 3, random_state=0))
    assert points == picture(Overlay(10, 3, random_state=0))
    assert points != picture(Overlay(10, 3, random_state=1))
    with pytest.raises(TypeError, match="Overlay"):
        picture(True)
