import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from mlcore.encoding import Encoder
from mlcore.schema import MOST_LEVELS, Schema


def encoded(train, new):
    schema = Schema.of(train, list(train))
    return Encoder.learn(schema, schema.read(train))[0].transform(schema.read(new))


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from([1, 2, 5, 29, 30, 31, 60]), st.sampled_from([8, 40, 400]), st.integers(0, 1000))
def test_the_encoder_is_scikit_learns(levels, rows, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"x": random.normal(size=2 * rows), "same": 0.1, "text": random.integers(levels, size=2 * rows)}
    )
    frame["text"] = "level " + frame.text.astype(str)
    frame = frame.mask(random.random(frame.shape) < 0.1)
    most = max(MOST_LEVELS, (frame.text.value_counts() >= 10).sum() + 1)
    dummies = OneHotEncoder(
        drop="first", max_categories=most, handle_unknown="infrequent_if_exist", sparse_output=False
    )
    columns = make_column_transformer(
        (SimpleImputer(strategy="median"), ["x", "same"]),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), dummies), ["text"]),
    )
    theirs = make_pipeline(columns, StandardScaler()).fit(frame[:rows])
    schema = Schema.of(frame, list(frame))
    encoder, x = Encoder.learn(schema, schema.read(frame[:rows]), "standardize")
    assert_allclose(x, theirs.transform(frame[:rows]), atol=1e-12)
    seen = frame[frame.text.isin(frame.text[:rows])]
    assert_allclose(encoder.transform(schema.read(seen)), theirs.transform(seen), atol=1e-12)
    assert len(encoder.terms) == x.shape[1]


def test_a_date_gives_its_trend_and_the_parts_that_recur():
    def categories(frequency, periods):
        frame = pd.DataFrame({"day": pd.date_range("1969-11-03", periods=periods, freq=frequency)})
        schema = Schema.of(frame, ["day"], time="day")
        cells = schema.read(frame)
        assert_allclose(cells.numbers[:, 0], [day.timestamp() / 86400 for day in frame.day])
        for category, codes in zip(schema.categories, cells.codes.T, strict=True):
            assert category.levels[codes].tolist() == frame.day.dt.strftime(category.part.format).tolist()
        return [category.name for category in schema.categories]

    assert categories("h", 2000) == ["day_month", "day_weekday", "day_hour"]
    assert categories("D", 20) == ["day_weekday"]
    assert categories("7D", 60) == categories("MS", 36) == ["day_month"]
    assert categories("MS", 10) == []


@pytest.mark.parametrize("dtype", ["float64", "Float64", "float64[pyarrow]", "object"])
def test_gaps_and_infinities_take_the_median_in_any_type_of_column(dtype):
    new = pd.DataFrame({"x": pd.Series([7, None, np.inf], dtype=dtype)})
    assert_array_equal(encoded(pd.DataFrame({"x": [1, 2, 9]}), new), [[7], [2], [2]])


@pytest.mark.parametrize("dtype", ["int64", "float64", "str", "category"])
def test_a_level_is_the_same_in_any_type_of_column(dtype):
    new = pd.DataFrame({"code": pd.Series([2, 1, 3]).astype(dtype)})
    assert_array_equal(encoded(pd.DataFrame({"code": ["1", "2"]}), new), [[1], [0], [0.5]])


def test_columns_are_matched_by_name():
    train = pd.DataFrame({"1": [1, 2], "b": [3, 4]})
    assert_array_equal(encoded(train, pd.DataFrame({"b": [5], "other": ["x"], 1: [6]})), [[6, 5]])
