import numpy as np
from numpy.testing import assert_allclose
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

from mlcore.teaching import leakage


def test_both_sides_of_the_leak_equal_scikit_learns():
    x, y, fold = np.random.default_rng(0).normal(size=(40, 300)), np.arange(40) % 2, np.arange(40) // 2 % 5
    for count, ours in zip((50, 300), leakage.accuracies(x, y, fold, (50, 300), 7).T, strict=True):
        first, cv = x[:, :count], PredefinedSplit(fold)
        before = cross_val_predict(NearestCentroid(), SelectKBest(k=7).fit_transform(first, y), y, cv=cv)
        inside = cross_val_predict(make_pipeline(SelectKBest(k=7), NearestCentroid()), first, y, cv=cv)
        assert_allclose(ours, [(before == y).mean(), (inside == y).mean()])


def test_only_the_leak_finds_skill_in_noise():
    table = leakage.experiment(50, (100, 1000), 10, 0)
    assert 0.7 < table.before[100] < table.before[1000]
    assert_allclose(table.inside, 0.5, atol=0.07)
