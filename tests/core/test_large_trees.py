"""A large tree is scikit-learn's own, though it is pruned another way and can be stopped while it grows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mlcore
from mlcore.fitting import prepare
from mlcore.models import MODELS, tree
from mlcore.progress import watching
from mlcore.solvers import trees
from mlcore.solvers.pruning import pruned


def table(rows, columns, classes=0, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)).astype(np.float32)
    y = x[:, 0] * x[:, 1] + random.normal(size=rows)
    return x, pd.qcut(y, classes, labels=False) if classes else y


def assert_same_tree(ours, theirs):
    for part in ("children_left", "children_right", "feature", "threshold", "value", "max_depth"):
        assert_array_equal(getattr(ours, part), getattr(theirs, part), part)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sampled_from([0, 2, 3]), st.floats(-12, 1))
def test_pruning_leaves_the_tree_of_ccp_alpha(seed, classes, exponent):
    x, y = table(301, 3, classes, seed)
    engine = DecisionTreeClassifier if classes else DecisionTreeRegressor
    whole = engine(random_state=0).fit(x, y).tree_
    complexity = np.exp(exponent)
    theirs = engine(random_state=0, ccp_alpha=complexity * whole.impurity[0]).fit(x, y).tree_
    assert_same_tree(pruned(whole, complexity), theirs)


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("complexity", [0, 3e-4])
def test_a_fit_on_many_rows_is_the_plain_estimator(classes, complexity, monkeypatch):
    monkeypatch.setattr(trees, "QUICK_CELLS", 0)
    x, y = table(tree.MANY_ROWS + 1, 4, classes)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    problem = mlcore.define(frame, "y", task="classification" if classes else "regression")
    fitted = mlcore.fit(problem, "tree", cost_complexity=complexity, min_n=2)
    data = prepare(problem, MODELS["tree"], fitted.settings, None, 0)[1]
    plain = tree.estimator(data, fitted.settings).fit(data.x, data.rescaled_y)
    assert_same_tree(fitted.sweep.path.estimator.tree_, plain.tree_)


def stop(share):
    raise KeyboardInterrupt


def test_a_stopped_tree_is_left_unfinished(monkeypatch):
    monkeypatch.setattr(trees, "SECONDS_BETWEEN_REPORTS", 0.01)
    x, y = table(200_000, 10)
    model = DecisionTreeRegressor()
    with watching(stop), pytest.raises(KeyboardInterrupt):
        trees.stoppable(lambda: model.fit(x, y), x)
    assert model.get_n_leaves() < len(y) / 2  # a finished tree has a leaf for each row


@pytest.mark.parametrize(("model", "more"), [("tree", {}), ("forest", {"trees": 1, "mtry": 20})])
def test_a_fit_hears_of_a_stop_before_its_first_tree_is_done(model, more, monkeypatch):
    monkeypatch.setattr(trees, "SECONDS_BETWEEN_REPORTS", 0)
    x, y = table(20_000, 20)
    problem = mlcore.define(pd.DataFrame(x).add_prefix("x").assign(y=y), "y")
    before = problem.cells.numbers.copy()
    with watching(stop), pytest.raises(KeyboardInterrupt) as stopped:
        mlcore.fit(problem, model, **more)
    assert "stoppable" in [entry.name for entry in stopped.traceback]
    assert_array_equal(problem.cells.numbers, before)
