"""The app on hosts unlike ours: a Mac without libomp, and Community Cloud with its own settings."""

import sys
from importlib.abc import MetaPathFinder

import pytest
from streamlit import config
from xgboost.core import XGBoostError

import mlcore
from tests.pages.driver import assert_sound, awkward_problem, dataset, open_page, text_of
from tests.pages.refusals import refusal_of

REMEDY = "brew install libomp"


class WithoutOpenMP(MetaPathFinder):
    def find_spec(self, name, path, target=None):
        if name == "xgboost":
            raise XGBoostError("XGBoost Library (libxgboost.dylib) could not be loaded.")


@pytest.fixture
def without_libomp(monkeypatch):
    monkeypatch.delitem(sys.modules, "xgboost")
    monkeypatch.setattr(sys, "meta_path", [WithoutOpenMP(), *sys.meta_path])


@pytest.mark.usefixtures("without_libomp")
class TestWithoutLibomp:
    """The pages open an upload, whose results no other test can have left in a cache."""

    def test_compare_ranks_the_other_models(self):
        comparison = mlcore.compare(awkward_problem(), models=["linear", "boosting"])
        assert comparison.ranking["model"].tolist() == ["linear", "baseline"]
        assert REMEDY in str(comparison)

    def test_the_compare_page_carries_on(self):
        app = open_page("compare", awkward_problem(), data="upload")
        app.button("start").click().run()
        assert_sound(app)
        assert REMEDY in text_of(app)

    @pytest.mark.parametrize("view", ["case", "score"])
    def test_what_if_carries_on(self, view):
        app = open_page("what_if", awkward_problem(), data="upload", view=view)
        assert REMEDY in text_of(app)
        assert refusal_of(app) is None

    def test_the_data_page_scores_the_linear_model(self):
        app = open_page("data")
        app.file_uploader[0].set_value(("mine.csv", awkward_problem().frame.to_csv().encode(), "text/csv")).run()
        assert len(dataset(app, "estimates")) == 2
        assert REMEDY in text_of(app)

    def test_the_lesson_says_what_to_install(self):
        assert_sound(open_page("boosting", awkward_problem(), data="upload", view="stop"), refusal="xgboost_not_loaded")


@pytest.mark.parametrize(("given", "in_force"), [(False, "none"), ("stacktrace", "none"), ("full", "full")])
def test_a_host_cannot_show_visitors_the_stack(given, in_force):
    app = open_page("home")
    config.set_option("client.showErrorDetails", given)
    app.run()
    assert config.get_option("client.showErrorDetails") == in_force
