"""The solver reaches the minimum on awkward tables. The loss is convex, so its gradient proves that."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from mlcore.solvers.elastic_net import LinearPath
from mlcore.solvers.losses import LogLoss
from mlcore.training import Training

QUIRKS = ["plain", "collinear", "constant", "scales", "separated", "dummies"]


def training(rows, columns, classes, quirk="plain", seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    if quirk == "collinear" and columns > 3:
        x[:, 0], x[:, 1] = x[:, 2], x[:, 2] - x[:, 3]
    if quirk == "constant":
        x[:, ::2] = 0
    if quirk == "dummies":
        x = (x > 1.5).astype(float)
    x -= x.mean(axis=0)
    y = x[:, :5].sum(axis=1) + (quirk != "separated") * random.normal(size=rows)
    if classes:
        y = y.argsort().argsort() * classes // rows
    return Training(x * 10.0 ** random.integers(-5, 6, columns) if quirk == "scales" else x, y, classes)


def assert_minimal(data, mixture, penalties):
    path = LinearPath(data, {"mixture": mixture}, penalties)
    spread = 1 if data.classes else data.y.std() or 1
    observed = np.eye(data.classes)[data.y] if data.classes else data.y
    for penalty, slopes, predicted in zip(penalties, path.slopes, path.predict(data.x), strict=True):
        residuals = (observed - predicted).reshape(len(data.y), -1)[:, -slopes.shape[1] :]
        pull = data.x.T @ residuals / len(data.y) - penalty * (1 - mixture) / spread * slopes
        l1 = penalty * mixture
        excess = np.where(slopes == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(slopes)))
        assert (excess <= 1e-6 * spread * data.x.std(axis=0)[:, None]).all()
        assert np.abs(residuals.mean(axis=0)).max() < 1e-6 * spread


@settings(derandomize=True, deadline=None, max_examples=300)
@example(rows=26, columns=37, classes=0, quirk="scales", seed=2623, mixture=0.05, penalties=[1e-4])
@given(
    rows=st.integers(5, 50),
    columns=st.integers(0, 40),
    classes=st.sampled_from([0, 0, 2, 2, 3, 4]),
    quirk=st.sampled_from(QUIRKS),
    seed=st.integers(0, 1000),
    mixture=st.sampled_from([0, 0.05, 0.5, 1]),
    penalties=st.lists(st.sampled_from([0, 1e-6, 1e-4, 0.003, 0.02, 0.1, 0.5, 30]), min_size=1, max_size=4),
)
def test_any_small_table(rows, columns, classes, quirk, seed, mixture, penalties):
    assert_minimal(training(rows, columns, classes, quirk, seed), mixture, penalties)


@pytest.mark.parametrize("shape", [(300, 2000, 0), (300, 2000, 2), (400, 6, 20), (40_000, 15, 2)], ids=str)
@pytest.mark.parametrize("mixture", [0, 0.5, 1])
def test_large_tables(shape, mixture):
    assert_minimal(training(*shape), mixture, [0.02, 0.3, 0, 0.1])


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_an_enormous_penalty_leaves_the_baseline(classes):
    data = training(30, 3, classes)
    predicted = LinearPath(data, {"mixture": 0.5}, [1e308]).predict(data.x)[0, 0]
    assert_allclose(predicted, np.bincount(data.y) / 30 if classes else data.y.mean())


def test_least_squares_keeps_its_digits_on_a_polynomial():
    x = np.linspace(0, 1, 60)[:, None] ** np.arange(1, 11)
    x -= x.mean(axis=0)
    slopes = LinearPath(Training(x, x @ np.arange(1.0, 11), 0), {"mixture": 1}, [0]).slopes
    assert_allclose(slopes[0, :, 0], np.arange(1, 11), rtol=1e-6)


@pytest.mark.parametrize("classes", [0, 2])
def test_a_large_table_is_not_copied(classes):
    data = training(150_000, 30, classes)
    tracemalloc.start()
    LinearPath(data, {"mixture": 1}, [0.1, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.6 * data.x.nbytes


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    classes=st.sampled_from([8, 13]),
    quirk=st.sampled_from(QUIRKS),
    seed=st.integers(0, 1000),
    mixture=st.sampled_from([0, 0.5, 1]),
)
def test_many_classes(classes, quirk, seed, mixture):
    assert_minimal(training(150, 14, classes, quirk, seed), mixture, [0.03, 0.003, 0.002, 1e-4, 0])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    classes=st.sampled_from([0, 0, 2, 3]),
    quirk=st.sampled_from(QUIRKS),
    seed=st.integers(0, 1000),
    mixture=st.sampled_from([0.05, 0.5, 1]),
)
def test_a_wide_table_along_a_fine_path(classes, quirk, seed, mixture):
    assert_minimal(training(30, 150, classes, quirk, seed), mixture, np.geomspace(2, 0.002, 20))


@pytest.mark.parametrize("quirk", QUIRKS)
@pytest.mark.parametrize("mixture", [0.2, 0.9995])
def test_a_path_on_which_many_slopes_come_and_go(quirk, mixture):
    assert_minimal(training(120, 500, 0, quirk), mixture, np.geomspace(2, 0.002, 20))


def test_the_hessian_of_many_classes_follows_its_definition():
    data = training(450, 9, 8)
    loss = LogLoss(data.x, data.y, np.random.default_rng(0).normal(size=(8, 10)))
    rows = zip(loss.probability.T, np.column_stack([np.ones(450), data.x]), strict=True)
    expected = np.mean([np.kron(np.diag(p) - np.outer(p, p), np.outer(z, z)) for p, z in rows], axis=0)
    assert_allclose(loss.curvature(), expected, atol=1e-12)
