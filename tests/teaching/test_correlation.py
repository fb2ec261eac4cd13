import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.teaching import correlation


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.floats(-0.95, 0.95), st.booleans(), st.integers(0, 1000))
def test_clouds_have_exactly_the_correlation_asked_for(r, curved, seed):
    seasons = correlation.confounded(r, seed)
    for cloud in (correlation.caused(r, curved, seed), seasons):
        assert cloud["x"].corr(cloud["y"]) == pytest.approx(r, abs=1e-9)
        np.testing.assert_allclose(
            np.polyval(np.polyfit(cloud["x"], cloud["y"], 1), cloud["x"]), cloud["line"], 0, 1e-9
        )
    for _, season in seasons.groupby("season"):
        assert season["x"].corr(season["y"]) == pytest.approx(0, abs=1e-9)
