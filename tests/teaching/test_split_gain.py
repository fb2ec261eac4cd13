from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mlcore
from mlcore.teaching import split_gain

quick = settings(derandomize=True, max_examples=40, deadline=None)


@quick
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2)), min_size=2, max_size=40),
    st.sampled_from(["gini", "entropy", "squared_error"]),
)
def test_the_best_gain_is_scikit_learns(rows, kind):
    x, y = np.array([(0, 0), (9, 1), *rows]).T
    kind_of_tree = DecisionTreeRegressor if kind == "squared_error" else DecisionTreeClassifier
    stump = kind_of_tree(criterion=kind, max_depth=1).fit(x[:, None], y).tree_
    gain = stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / len(y)
    assert split_gain.try_every_cut(x, y, kind)["gain"].max() == pytest.approx(gain, abs=1e-12)


@quick
@given(st.integers(0, 999), st.booleans())
def test_the_order_of_means_holds_the_best_of_all_groupings(seed, has_classes):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"level": random.choice(list("abcde"), 60), "y": random.normal(size=60)})
    frame["y"] = (frame["y"] > 0).astype(int) if has_classes else frame["y"]
    problem = mlcore.define(frame, "y", predictors=["level"], task="classification" if has_classes else "regression")
    groups = [group for size in (1, 2) for group in combinations("abcde", size)]
    left_over = min(frame["y"].groupby(frame["level"].isin(group)).transform("var", ddof=0).mean() for group in groups)
    gain = 100 * (1 - left_over / frame["y"].var(ddof=0))  # for two classes Gini is twice the variance
    assert split_gain.split_levels(problem, "level").in_order.max() == pytest.approx(gain)
