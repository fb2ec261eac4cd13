import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, precision_recall_curve

from mlcore.comparison.thresholds import Thresholds
from mlcore.metrics import two_class_auc
from tests.reference import cases


@pytest.mark.parametrize("case", cases("metrics", kind="binary"))
def test_the_roc_curve_is_yardsticks(case):
    is_positive = np.array(case["truth"]) == case["positive_class"]
    table, roc = Thresholds.of(is_positive, np.array(case["probability"])), case["roc"]
    assert table.values[:-1].tolist() == roc["threshold"]
    assert table.recall[:-1] == pytest.approx(roc["sensitivity"])
    assert 1 - table.false_positive_rate[:-1] == pytest.approx(roc["specificity"])
    assert table.at(0.5)[::-1, ::-1].tolist() == case["confusion"]
    assert -np.trapezoid(table.recall, table.false_positive_rate) == pytest.approx(case["auc"])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 8)), max_size=30), st.integers(-1, 18), st.integers(0, 9))
def test_counts_and_the_cheapest_threshold_equal_a_plain_search(rows, sixteenths, miss):
    is_positive, scores = map(np.array, zip(*rows, (True, 5), (False, 3), strict=True))
    scores = scores / 8
    table = Thresholds.of(is_positive, scores)
    assert (table.at(sixteenths / 16) == confusion_matrix(is_positive, scores >= sixteenths / 16)).all()
    assert table.precision[:-1] == pytest.approx(precision_recall_curve(is_positive, scores)[0][:-1])

    def cost(threshold):
        return 2 * (~is_positive & (scores >= threshold)).sum() + miss * (is_positive & (scores < threshold)).sum()

    assert cost(table.cheapest(2, miss)) == min(cost(eighths / 8) for eighths in range(10))


def test_the_outline_keeps_the_curves_area_and_ends():
    random = np.random.default_rng(0)
    is_positive = random.random(20_000) < 0.02
    scores = (random.normal(size=20_000) + is_positive).clip(min=0)
    table = Thresholds.of(is_positive, scores)
    kept = table.outline()
    assert len(kept) <= 300
    assert (kept[0], kept[-1]) == (0, len(table.values) - 1)
    area = -np.trapezoid(table.recall[kept], table.false_positive_rate[kept])
    assert area == pytest.approx(two_class_auc(is_positive, scores), abs=1e-3)
