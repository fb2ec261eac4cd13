import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.comparison.importance import permutation_importance


def known_table(rows=4000):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"idle": random.normal(size=rows), "kind": random.choice(list("abc"), rows)})
    frame["when"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 1000, rows), "D")
    frame["x"] = random.normal(size=rows)
    parts = {"x": 3 * frame.x, "kind": frame.kind.map({"a": 0, "b": 2, "c": 4})}
    parts["when"] = (frame.when - frame.when.min()).dt.days / 300
    return frame.assign(y=sum(parts.values()) + random.normal(size=rows)), parts


def test_shuffling_an_additive_part_adds_twice_its_variance():
    frame, parts = known_table()
    model = mlcore.fit(mlcore.define(frame, "y", time=""), "linear", rows=np.arange(2000))
    table = permutation_importance(model, np.arange(2000, 4000), "mse", repeats=10)
    assert table.predictor.tolist() == ["x", "kind", "when", "idle"]
    assert table["mean"].tolist() == pytest.approx([*(2 * part.var() for part in parts.values()), 0], 0.08, 0.02)
    assert (table.std_err < 0.3).all()


@pytest.mark.parametrize("metric", ["log_loss", "auc", "accuracy"])
def test_importance_is_positive_whichever_way_the_metric_runs(metric):
    frame = known_table(600)[0]
    problem = mlcore.define(frame.assign(y=np.where(frame.y > 3, "high", "low")), "y", time="")
    table = permutation_importance(mlcore.fit(problem, "linear", rows=np.arange(300)), np.arange(300, 600), metric)
    assert table.predictor[0] == "x"
    assert table["mean"][0] > 0.1
