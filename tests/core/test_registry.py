"""A model is one record: generic code asks it, and never tests its name."""

import ast
import dataclasses
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import mlcore
from mlcore import export
from mlcore.comparison.quick_models import quick_settings
from mlcore.comparison.ranking import QUICKEST_FIRST
from mlcore.models import MODELS
from mlcore.models.baseline import memory as no_memory
from mlcore.models.code import PythonCode, RCode
from mlcore.models.record import Model, RowLimits, every_notch, same_effort
from mlcore.parameters import Parameter
from mlcore.scenarios.extrapolation import extrapolation
from tests.core.tables import mixed, question
from tests.export.cases import setup_of
from tests.export.running import app_scores, run_python, run_r

ROOT = Path(__file__).parents[2]
# These choose a few models on purpose, and say which.
CHOOSERS = {"mlcore/comparison/first_score.py", "mlcore/comparison/quick_models.py"}


def name_tests(source):
    """The lines that compare something with a model's name, match on one, or keep a table of them."""

    def names(*nodes):
        parts = [part for node in nodes for part in getattr(node, "elts", [node])]
        return [part for part in parts if isinstance(part, ast.Constant) and part.value in MODELS]

    def tests_a_name(node):
        match node:
            case ast.Compare():
                return names(node.left, *node.comparators)
            case ast.MatchValue():
                return names(node.value)
            case ast.Dict():
                return len(names(*node.keys)) > 1
            case ast.Tuple() | ast.List() | ast.Set():
                return len(names(node)) > 1
        return False

    return sorted({node.lineno for node in ast.walk(ast.parse(source)) if tests_a_name(node)})


def generic_files():
    """All but the lessons, which may name the models that they teach."""
    lessons = {folder.name for folder in (ROOT / "mlui/lessons").iterdir()}
    pages = [path for path in ROOT.glob("pages/*.py") if path.stem not in lessons]
    interface = [path for path in ROOT.glob("mlui/**/*.py") if not path.is_relative_to(ROOT / "mlui/lessons")]
    core = [path for path in ROOT.glob("mlcore/**/*.py") if path.parent.name != "teaching"]
    return [path.relative_to(ROOT).as_posix() for path in (*core, *interface, *pages)]


@pytest.mark.parametrize(
    "source",
    ['a == "knn"', 'a in ("knn", 1)', 'match a:\n case "tree", 1: pass', '{"knn": 1, "tree": 2}', '["knn", "tree"]'],
)
def test_the_guard_sees_each_way_to_test_a_name(source):
    assert name_tests(source)


def test_generic_code_never_tests_a_models_name():
    found = {name: name_tests((ROOT / name).read_text(encoding="utf-8")) for name in generic_files()}
    assert {name: lines for name, lines in found.items() if lines and name not in CHOOSERS} == {}


@pytest.mark.parametrize("record", [MODELS["tree"], MODELS["tree"].limits], ids=["model", "limits"])
def test_a_record_that_lacks_any_answer_cannot_be_made(record):
    for lacking in vars(record):
        with pytest.raises(TypeError, match=lacking):
            type(record)(**{name: value for name, value in vars(record).items() if name != lacking})


def test_a_record_must_extrapolate_in_a_way_that_has_a_sentence():
    with pytest.raises(ValueError, match="extrapolation"):
        dataclasses.replace(MODELS["tree"], extrapolation="somehow")
    assert all(str(extrapolation(name)) for name in MODELS)


def test_a_comparison_runs_every_model_quickest_first():
    assert sorted(QUICKEST_FIRST) == sorted(MODELS)
    assert QUICKEST_FIRST[:2] == ("baseline", "linear")


class CurvePath:
    def __init__(self, data, settings, degrees):
        self.fits = [make_pipeline(PolynomialFeatures(d), LinearRegression()).fit(data.x, data.y) for d in degrees]

    def predict(self, x):
        return np.array([fitted.predict(x) for fitted in self.fits])


DEGREE = Parameter("degree", "degree", "whole", 2, range(1, 4), low=1)
CURVE = Model(
    name="curve",
    parameters=(DEGREE,),
    estimator=lambda data, settings: LinearRegression(),
    path=CurvePath,
    scaling=lambda settings: "standardize",
    imputes=True,
    ensemble=False,
    uses_predictors=True,
    is_linear=False,
    extrapolation="straight_on",
    default_grid=partial(every_notch, DEGREE),
    compare_grid=lambda search: {"degree": [1, 2]},
    compare_notches=None,
    quick_grid=lambda search: {"degree": [3]},
    quick_folds=None,
    compare_order=15,
    limits=RowLimits(compare=10_000, effort=same_effort, fit=None, memory=no_memory),
    python=lambda script: PythonCode(
        imports={"sklearn.preprocessing": ["PolynomialFeatures"]},
        definitions=["powers = PolynomialFeatures"],
        steps=['("powers", powers(degree))'],
    ),
    r=lambda script: RCode(
        function="linear_reg",
        engine="lm",
        is_exact=True,
        libraries=["splines"],
        steps=[f"step_poly({script.names['x']}, degree = {script.settings['degree']})"],
    ),
)


@pytest.fixture
def parabola(monkeypatch):
    """A problem that suits a new model, which is registered by its record alone."""
    monkeypatch.setitem(MODELS, CURVE.name, CURVE)
    x, noise = np.random.default_rng(0).normal(size=(2, 80))
    return question(pd.DataFrame({"x": x, "y": x**2 + noise / 10}))


def test_a_new_model_is_fitted_tuned_and_compared(parabola):
    x = parabola.frame["x"]
    expected = np.polyval(np.polyfit(x, parabola.y, 2), x)
    assert mlcore.fit(parabola, "curve").predict(parabola.frame) == pytest.approx(expected)
    tuning = mlcore.tune(parabola, "curve", folds=3)
    assert (len(tuning.results), tuning.one_se) == (3, {"degree": 2})
    best = mlcore.compare(parabola, models=["linear", "curve"]).best
    assert (best.name, best.settings) == ("curve", {"degree": 2})
    assert quick_settings(parabola, "curve") == {"degree": 3}
    assert extrapolation("curve").id == "what_if.straight_on"


@pytest.mark.parametrize("grid", [{}, {"degree": [1, 2, 3]}])
def test_a_new_model_is_exported_with_its_own_steps(parabola, tmp_path, grid):
    setup = setup_of(parabola, "curve", {"degree": 3}, grid=grid)
    assert run_python(setup, tmp_path) == pytest.approx(app_scores(setup))
    assert "library(splines)" in export.r_script(setup)
    assert "step_poly(x, degree = 3)" in export.r_script(setup)


@pytest.mark.r
def test_a_new_models_r_script_gives_its_scores(parabola, tmp_path):
    setup = setup_of(parabola, "curve", {"degree": 3})
    assert run_r(setup, tmp_path) == pytest.approx(app_scores(setup))


@pytest.mark.parametrize("kind", ["regression", "multiclass"])
def test_forests_on_several_threads_never_reset_the_warning_filters(monkeypatch, kind):
    resets = []
    monkeypatch.setattr(warnings, "resetwarnings", lambda: resets.append(True))
    problem = mixed(kind)
    with ThreadPoolExecutor(4) as pool:
        forests = list(pool.map(lambda _: mlcore.fit(problem, "forest", trees=10).sweep.path, range(4)))
    assert [forest.importances().sum() for forest in forests] == pytest.approx([1] * 4)
    assert not resets
