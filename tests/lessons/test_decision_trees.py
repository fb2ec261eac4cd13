import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.splits import holdout
from mlcore.teaching import split_gain
from mlui.frame import samples
from mlui.frame.columns import complete_on
from mlui.lessons.decision_trees import extrapolation, nodes, numbers
from tests.reference import cases, problem_of

quick = settings(derandomize=True, max_examples=40, deadline=None)


@pytest.mark.parametrize("case", cases("rpart"), ids=lambda case: f"{case['dataset']}-{case['cp']}")
def test_the_best_cut_is_rparts_at_the_root(case):
    nodes, problem = case["nodes"], problem_of(case)
    x = pd.get_dummies(problem.frame[problem.predictors], dtype=float)[nodes["term"][0]].to_numpy()
    table = split_gain.try_every_cut(x, problem.y, "gini" if problem.classes else "squared_error")
    best = table.loc[table["gain"].idxmax()]
    assert best["cut"] == pytest.approx(nodes["threshold"][0])
    assert len(problem) * best["gain"] == pytest.approx(nodes["gain"][0], rel=1e-8)


def test_each_side_has_its_mean():
    problem = samples.load("cars")
    best, frame = numbers.cuts_of(problem, "squared_error").best, problem.frame
    means = frame["dist"].groupby(frame["speed"] > best["cut"]).mean()
    assert [best["left_mean"], best["right_mean"]] == pytest.approx(means.tolist())


@pytest.mark.parametrize("case", cases("rpart", kind="regression", cp=0.01), ids=lambda case: case["dataset"])
def test_each_pruning_has_rparts_leaves(case):
    table = case["cp_table"]
    fitted, _ = numbers.prunings(problem_of(case), [cost * 1.001 for cost in table["cp"]], {})
    roots = [nodes.nodes_of(fitted, index) for index in range(len(table["cp"]))]
    assert [len(root.leaves) - 1 for root in roots] == table["nsplit"]
    leaves = [rows for rows, term in zip(case["nodes"]["n"], case["nodes"]["term"], strict=True) if term is None]
    assert sorted(leaf.rows for leaf in roots[-1].leaves) == sorted(leaves)


@pytest.mark.parametrize("name", ["credit", "hitters", "penguins"])
def test_a_rows_way_ends_at_its_prediction_and_obeys_that_leafs_rule(name):
    problem = samples.load(name).sample(200)
    tree = numbers.grow(problem, {"cost_complexity": 0.0, "min_n": 4}, holdout(problem))
    for row, predicted in enumerate(tree.fitted.predict_rows(np.arange(len(problem)))[0]):
        *steps, (leaf, _) = nodes.decision_path(tree.fitted, tree.root, row)
        assert leaf.value == pytest.approx(predicted)
        assert all(leaf.bounds[node.term][0] < value <= leaf.bounds[node.term][1] for node, value in steps)


@quick
@given(st.integers(2, 20), st.integers(0, 49))
def test_a_diagram_opens_a_connected_top_of_the_tree(tips, row):
    problem = samples.load("cars")
    tree = numbers.grow(problem, {"cost_complexity": 0.0, "min_n": 2}, holdout(problem))
    shown = nodes.opened(
        tree.root, tips, 5, [node.number for node, _ in nodes.decision_path(tree.fitted, tree.root, row)]
    )
    parents = {child.number: node.number for node in tree.root.walk() for child in node.children}
    assert 0 < len(shown) < tips
    assert all(parents[number] in shown for number in shown - {0})


@pytest.mark.parametrize("scale", extrapolation.SCALES)
@pytest.mark.parametrize(("name", "column"), [("auto", "weight"), ("king_county", "long")])
def test_another_scale_keeps_the_groups_and_the_tree_is_flat_beyond_them(name, column, scale):
    problem = complete_on(samples.load(name).sample(400), [column])
    split = list(extrapolation.lowest(problem).values())[6]
    own, other = (
        extrapolation.tree_and_line(each, split) for each in (problem, extrapolation.on_scale(problem, scale))
    )
    assert own.leaf_sizes == other.leaf_sizes
    assert own.errors["tree"] == pytest.approx(other.errors["tree"])
    assert (own.errors["linear"] == pytest.approx(other.errors["linear"])) == (scale == "thousand")
    assert np.ptp(own.curves["tree"][own.canvas.grid[column] > own.edge]) == 0
