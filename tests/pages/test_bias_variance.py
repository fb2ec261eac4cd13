import numpy as np
import pytest

from mlui.frame.scripts import Script
from tests.pages.driver import dataset, goals_met, open_page, text_of
from tests.pages.test_scripts import assert_scripts_print_the_screen


def test_the_reading_names_the_larger_part():
    assert "Bias outweighs" in text_of(open_page("bias_variance", degree=1))
    assert "Variance outweighs" in text_of(open_page("bias_variance", degree=14))


def test_the_goal_can_be_met():
    assert goals_met(open_page("bias_variance", degree=6, rows=200)) == {"floor"}


def test_louder_noise_does_not_meet_the_goal():
    assert not goals_met(open_page("bias_variance", degree=4, noise=3, rows=200))


def test_a_perfect_fit_has_no_larger_part():
    assert "both close to zero" in text_of(open_page("bias_variance", truth="line", noise=0))


def test_each_sample_leaves_its_curve_behind():
    app = open_page("bias_variance", view="samples", samples=4)
    assert dataset(app, "fits").fit.nunique() == 3
    points = dataset(app, "points")
    assert float(app.metric[0].value) == pytest.approx(np.polyval(np.polyfit(points.x, points.y, 2), 2), abs=1e-3)


@pytest.mark.parametrize("suffix", [".py", pytest.param(".R", marks=pytest.mark.r)])
@pytest.mark.parametrize("model", ["knn", "tree", "forest"])
def test_the_script_fits_each_model(model, suffix, tmp_path):
    app = open_page("bias_variance", view="samples", model=model, neighbors=4, tree_depth=3)
    assert_scripts_print_the_screen(app, Script, tmp_path, suffix)
