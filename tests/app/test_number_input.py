import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlui.frame.number_input import read_number, write_number


@pytest.mark.parametrize(
    ("written", "english", "portuguese"),
    [
        ("-7,5", None, -7.5),
        ("−7.5", -7.5, None),
        ("40.000", 40, 40_000),
        ("40,000", 40_000, 40),
        ("1.234,5", None, 1234.5),
        ("1,234.5", 1234.5, None),
        ("0.500", 0.5, None),
        ("0,500", None, 0.5),
        ("1234.567", 1234.567, None),
        (" +1\u00a0500 ", 1500, 1500),
        (",5", None, 0.5),
        ("1e3", 1000, 1000),
        *((junk, None, None) for junk in ("", "-", ".", "1 5", "1.2.3", "1,23,4", "nan", "inf", "1_0", "٣", "5 kg")),
    ],
)
def test_a_number_is_read_in_the_way_of_its_language_or_not_at_all(written, english, portuguese):
    assert (read_number(written, "en"), read_number(written, "pt")) == (english, portuguese)


@settings(derandomize=True, max_examples=200)
@given(st.floats(-1e15, 1e15, allow_subnormal=False) | st.integers(-(10**9), 10**9), st.sampled_from(["en", "pt"]))
def test_what_a_box_shows_reads_back_as_its_value(value, language):
    assert read_number(write_number(value, language), language) == pytest.approx(value, rel=1e-11, abs=0)


@settings(derandomize=True, max_examples=200)
@given(st.text("0123456789.,-+e ", max_size=8), st.sampled_from(["en", "pt"]))
def test_nothing_that_is_typed_raises(written, language):
    assert isinstance(read_number(written, language), float | None)
