"""The models and metrics give R's answers, at the tolerances in tests/reference."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mlcore
from mlcore.metrics import METRICS, confusion
from mlcore.solvers.pruning import LEAF
from tests.reference import SAMPLES, cases, course, problem_of


def each_case(name, **wanted):
    found = cases(name, **wanted)
    assert found
    return pytest.mark.parametrize("case", found, ids=lambda case: case.get("name") or case["dataset"])


def score(metric, problem, predicted):
    return METRICS[metric](problem.y, predicted, problem.positive_index)


@each_case("linear")
def test_lm_and_glm(case):
    problem = problem_of(case)
    model = mlcore.fit(problem, "linear")
    outputs = model.outputs(problem.frame)
    assert list(model.coefficients.index) == ["(Intercept)", *case["terms"]]
    assert_allclose(model.coefficients, case["coef"], rtol=1e-7 if case["model"] == "lm" else 1e-6)
    for metric in ("log_loss", "auc") if problem.classes else ("rmse", "r2"):
        assert score(metric, problem, outputs) == pytest.approx(case.get(f"train_{metric}") or case[metric], rel=1e-7)


@each_case("glmnet", kind="fit")
def test_glmnet_coefficients(case):
    problem = problem_of(case)
    path = mlcore.sweep(problem, "linear", case["lambda"], mixture=case["mixture"])
    columns = pd.get_dummies(problem.frame[problem.predictors])[case["terms"]]
    spread = np.append(1, columns.std(ddof=0)) / case.get("sd_y", 1)
    ours = np.array([path.coefficients(index) for index in range(len(case["lambda"]))])
    assert_allclose(ours * spread, case["coef"] * spread, rtol=0, atol=1e-5)
    assert np.count_nonzero(ours[:, 1:], axis=1).tolist() == case["nonzero"]


@each_case("glmnet", kind="cv")
def test_glmnet_cross_validation(case):
    problem = problem_of(case)
    metric, factor = ("log_loss", 2) if problem.classes else ("mse", 1)
    grid = {"penalty": case["lambda"], "mixture": case["mixture"]}
    folds = mlcore.tune(problem, "linear", grid, np.arange(len(problem)) % 10, metric).fold_scores
    losses = factor * folds.pivot(index="penalty", columns="fold", values="score").loc[case["lambda"]]
    sizes = folds.groupby("fold")["size"].first()
    cvm = losses @ sizes / sizes.sum()
    cvsd = np.sqrt(losses.sub(cvm, axis=0) ** 2 @ sizes / sizes.sum() / 9)
    assert_allclose(cvm, case["cvm"], rtol=1e-5)
    assert_allclose(cvsd, case["cvsd"], rtol=1e-5)
    assert cvm.idxmin() == case["lambda_min"]
    assert cvm.index[cvm <= cvm.min() + cvsd[cvm.idxmin()]].max() == case["lambda_1se"]


def grown_like(case, cost_complexity):
    """Our tree's nodes as (rows, term, threshold), and the fitted model."""
    limits = {"min_n": case["minsplit"], "min_leaf": case["minbucket"], "tree_depth": case["maxdepth"]}
    model = mlcore.fit(problem_of(case), "tree", cost_complexity=cost_complexity, **limits)
    tree, terms = model.sweep.path.estimator.tree_, model.sweep.encoder.terms
    nodes = zip(tree.n_node_samples.tolist(), tree.feature, tree.threshold, tree.children_left, strict=True)
    return [(rows, terms[column].name, cut) for rows, column, cut, left in nodes if left != LEAF], model


@each_case("rpart")
def test_rpart(case):
    # rpart prunes a classification tree on errors, so its splits are only some of those that we grow.
    prunes_alike = case["kind"] == "regression" or case["cp"] < 0
    ours, model = grown_like(case, max(case["cp"], 0) if prunes_alike else 0)
    nodes = zip(case["nodes"]["n"], case["nodes"]["term"], case["nodes"]["threshold"], strict=True)
    for rows, term, cut in nodes:
        assert term is None or (rows, term, pytest.approx(cut, rel=1e-6)) in ours
    if prunes_alike:
        problem = model.problem
        predicted, observed = model.predict(problem.frame), problem.frame[problem.target]
        risk = (predicted != observed).sum() if problem.classes else ((predicted - observed) ** 2).sum()
        assert model.sweep.path.leaf_counts[0] == case["leaves"]
        assert risk == pytest.approx(case["train_risk"], rel=1e-8)


@each_case("rpart", kind="regression", cp=0.01)
def test_rpart_cp_table(case):
    table, problem = case["cp_table"], problem_of(case)
    path = mlcore.sweep(problem, "tree", np.array(table["cp"]) * 1.001)
    assert (path.path.leaf_counts - 1).tolist() == table["nsplit"]
    assert_allclose(1 - score("r2", problem, path.predict(problem.frame)), table["rel_error"], rtol=1e-8)


@each_case("knn")
def test_nearest_neighbours(case):
    problem = problem_of(case)
    held = np.arange(len(problem)) % 4 == 3
    model = mlcore.fit(problem, "knn", rows=~held, neighbors=case["k"], standardize=case["standardise"])
    untied = np.delete(np.arange(case["n_test"]), case["tied_test_positions"])
    shares = model.predict_proba(problem.frame[held])[case["classes"]].to_numpy()[untied]
    assert shares.argmax(axis=1).tolist() == [case["predicted_class_index"][row] for row in untied]
    assert_allclose(shares.max(axis=1), [case["winning_vote_share"][row] for row in untied], atol=1e-6)


@each_case("forest")
def test_ranger(case):
    problem = problem_of(case)
    model = mlcore.fit(problem, "forest", mtry=case["mtry"])
    assert model.settings == {"trees": case["trees"], "mtry": case["mtry"], "min_n": case["min_node_size"]}
    forest, x = model.sweep.path, model.sweep.encoder.transform(problem.cells)
    outside = np.array([np.bincount(drawn, minlength=len(x)) == 0 for drawn in forest.samples()])
    answers = np.array([tree.predict(x) for tree in forest.trees])
    out_of_bag = np.einsum("tr,trk->rk", outside, answers) / outside.sum(axis=0)[:, None]
    if problem.classes:
        error, allowance = 1 - score("accuracy", problem, out_of_bag), 0.005
    else:
        error, allowance = score("mse", problem, out_of_bag[:, 0]), 0.03 * case["oob_mean"]
    assert error == pytest.approx(case["oob_mean"], abs=4 * case["oob_sd"] + allowance)
    shares = pd.Series(forest.importances(), [term.name for term in problem.terms])
    assert_allclose(shares[case["terms"]], case["impurity_importance_share"], atol=0.05)


@each_case("metrics")
def test_yardstick(case):
    if case["kind"] == "regression":
        y, predicted = np.array(case["truth"], float), np.array(case["prediction"])
    else:
        y, predicted = pd.Index(case["classes"]).get_indexer(case["truth"]), np.array(case["probability"])
        predicted = np.column_stack([predicted, 1 - predicted]) if case["kind"] == "binary" else predicted
        assert_array_equal(confusion(y, predicted.argmax(-1), len(case["classes"])), case["confusion"])
    for name, expected in case.items():
        if metric := METRICS.get("r2" if name == "rsq_trad" else name):
            value = expected.get("hand_till", expected["macro"]) if isinstance(expected, dict) else expected
            assert metric(y, predicted, positive=0) == pytest.approx(value, rel=1e-9), name


def test_course_folds_of_cars():
    expected = course()["results"]["cars_cv_folds"]["computed"]
    problem = mlcore.define(pd.read_csv(SAMPLES / "cars.csv"), "dist", predictors=["speed"], task="regression")
    tuning = mlcore.tune(problem, "linear", {"penalty": 0}, expected["fold"])
    assert_allclose(tuning.fold_scores.score, expected["fold_rmse"], rtol=1e-9)


@pytest.mark.parametrize("name", ["hitters_ols", "hitters_ridge", "hitters_lasso"])
def test_course_regularisation_of_hitters(name):
    setup, computed = course()["hitters_setup"], course()["results"][name]["computed"]
    problem, expected, chosen = problem_of(setup), computed.get("exact", computed), {"penalty": 0}
    if "mixture" in computed:
        folds = pd.Series(setup["tuning_fold"]).dropna()
        grid = {"penalty": np.geomspace(0.01, 1000, 50), "mixture": computed["mixture"]}
        tuning = mlcore.tune(problem.take(folds.index.to_numpy()), "linear", grid, folds)
        chosen = tuning.best
        assert_allclose(tuning.results["mean"], expected["tuning_rmse"], rtol=1e-5)
        assert chosen["penalty"] == pytest.approx(expected["penalty"])
    for theirs in {"rmse", "rsq", "rsq_trad"} & set(expected):
        best = mlcore.tune(problem, "linear", chosen, setup["fold"], theirs.replace("rsq_trad", "r2")).best
        assert_allclose([best.mean, best.std_err], [expected[theirs]["mean"], expected[theirs]["std_err"]], rtol=1e-5)


def test_course_king_county_with_its_collinear_areas():
    expected = course()["results"]["king_county_r2"]["computed"]
    frame = pd.read_csv(SAMPLES / "kc_house_data.csv")
    predictors = [name for name in frame if name not in ("price", *expected["dropped"])]
    problem = mlcore.define(frame, "price", predictors=predictors, task="regression")
    split = mlcore.holdout(replace(problem, units=None), 0.3, "random", seed=10)
    assert len(split.test) == expected["n_test"]
    assert set(expected["first_test_positions"]) <= set(split.test)
    best = mlcore.tune(problem, "linear", {"penalty": 0}, [split], "r2").best
    assert best.mean == pytest.approx(expected["r2"], abs=1e-9)
