import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore.teaching.neighbors import ask_neighbors, distances, units_of
from mlui.frame.samples import load

TROUSERS = load("trousers", 60)


def test_the_courses_distance_in_centimetres_and_in_metres():
    assert distances(np.array([[65, 165]]), np.array([67, 185])) == pytest.approx(20.0997512422418)
    assert distances(np.array([[65, 1.65]]), np.array([67, 1.85])) == pytest.approx(2.00997512422418)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 999), st.integers(1, 20), st.sampled_from([1, 2]), st.booleans())
def test_the_vote_by_hand_is_the_models(seed, k, power, standardize):
    rows, place = TROUSERS.cells.numbers, np.random.default_rng(seed).uniform([45, 150], [100, 195])
    model = mlcore.fit(TROUSERS, "knn", neighbors=k, dist_power=power, standardize=standardize)
    answer = ask_neighbors(distances(rows, place, units_of(rows, standardize), power), TROUSERS.y, k, True)
    assert TROUSERS.classes[answer] == model.predict(TROUSERS.frame[:1].assign(weight_kg=place[0], height_cm=place[1]))
