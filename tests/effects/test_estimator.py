import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline
from scipy.stats import t as student

import mlcore
from benchmarks import planted
from mlcore import InputError, Scale, SetTo, Shift, what_if
from mlcore.effects import calibration, outcome, shape
from mlcore.solvers.splines import Spline


def draw(kind, seed=0):
    return kind(np.random.default_rng(seed))


def ask(frame, changes, *arguments, **options):
    return what_if(mlcore.define(frame, frame.columns[-1]), changes, *arguments, **options)


def least_squares(x, y):
    """The first column's slope, and half its 90% range."""
    x = np.column_stack([x, np.ones(len(x))]).astype(float)
    slopes, free = np.linalg.lstsq(x, y)[0], len(y) - np.linalg.matrix_rank(x)
    variance = ((y - x @ slopes) ** 2).sum() / free * np.linalg.pinv(x.T @ x)[0, 0]
    return slopes[0], student.ppf(0.95, free) * np.sqrt(variance)


def stores(count=30, dates=12):
    random, (store, week) = np.random.default_rng(0), planted.grid(count, dates)
    area = random.uniform(100, 900, count).round()[store]
    price = 8 + area / 300 + random.normal(0, 0.5, len(store))
    units = 0.5 * area - 12 * price + random.normal(0, 40, count)[store] + random.normal(0, 5, len(store))
    return pd.DataFrame({"week": planted.weeks(week), "store": store + 1, "area": area, "price": price, "units": units})


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 7))
def test_the_bends_are_orthonormal_natural_splines_that_go_on_straight(seed, bends):
    x = np.random.default_rng(seed).lognormal(size=300)
    spline = Spline.learn(x, bends)
    terms = np.vstack([np.ones(300), (x - x.mean()) / x.std(), spline(x)])
    assert terms @ terms.T / 300 == pytest.approx(np.eye(2 + bends), abs=1e-6)
    knots = np.sort([spline.low, spline.high, *(spline.low + spline.knots * (spline.high - spline.low))])
    natural = CubicSpline(knots, spline(knots).T, bc_type="natural")
    inside = np.linspace(knots[0], knots[-1], 50)
    assert spline(inside) == pytest.approx(natural(inside).T, abs=1e-6)
    for end, step in ((knots[0], -3), (knots[-1], 3)):
        assert spline(np.array([end + step]))[:, 0] == pytest.approx(natural(end) + step * natural(end, 1), rel=1e-5)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.floats(-50, 50), st.floats(0, 3))
def test_without_noise_a_line_moves_by_its_slopes(amount, factor):
    frame = draw(planted.line).frame[:120]
    frame = frame.assign(loans=-80 - 6 * frame.rate + 0.3 * frame.reach)
    effect = ask(frame, {"rate": Shift(amount), "reach": Scale(factor)})
    assert effect.difference == pytest.approx(-6 * amount + 0.3 * frame.reach.mean() * (factor - 1), abs=1e-3)


def test_on_a_clean_line_the_range_is_about_that_of_least_squares():
    frames = [draw(planted.line, seed).frame for seed in range(10)]
    ours = [ask(frame, {"rate": Shift(0.5)}) for frame in frames]
    slopes, margins = np.transpose([least_squares(frame[["rate", "reach"]], frame.loans) for frame in frames]) / 2
    assert [effect.difference for effect in ours] == pytest.approx(slopes, abs=0.5 * margins.mean())
    assert 0.95 < np.mean([np.ptp(effect.interval) / 2 for effect in ours]) / margins.mean() < 1.2


def test_a_panel_agrees_with_least_squares_on_a_column_for_each_store_and_week():
    frame = stores()
    slope, margin = least_squares(
        pd.get_dummies(frame[["price", "store", "week"]], columns=["store", "week"]), frame.units
    )
    effect = ask(frame, {"price": Shift(0.1)})
    assert effect.difference / 0.1 == pytest.approx(slope, abs=margin / 2)
    assert {"store", "week"} <= set(effect.held_fixed)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.sampled_from([1e-9, 1e-3, 1e7]), st.sampled_from([1e-6, 1e5]), st.integers(0, 100))
def test_units_and_the_order_of_rows_make_no_difference(of_target, of_lever, seed):
    frame = draw(planted.diminishing_returns, seed).frame
    other = frame.assign(leads=frame.leads * of_target, ads=frame.ads * of_lever, size=frame["size"] * 1e6)
    first, second = (ask(each, {"ads": Scale(1.2)}) for each in (frame, other.sample(frac=1, random_state=0)))
    assert np.array(second.interval) / of_target == pytest.approx(first.interval, rel=1e-3)


def test_a_lever_that_never_varies_within_a_store_has_no_answer_unless_the_store_follows():
    with pytest.raises(InputError, match="“area” never varies within one “store”"):
        ask(stores(), {"area": Shift(10)})
    low, high = ask(stores(), {"area": Shift(10)}, follows=["store"]).interval
    assert 2 < low < 5 < high < 8


def test_weeks_may_be_labels_and_a_price_that_moves_for_all_stores_at_once_still_has_an_answer():
    case = draw(planted.national_price)
    low, high = ask(case.frame.assign(week=case.frame.week.dt.strftime("%G-W%V")), case.changes).interval
    assert (low, high) == pytest.approx(case.answer().interval, abs=0.5)
    assert (low + high) / 2 == pytest.approx(case.truth, abs=high - low)


def test_a_lever_that_another_column_fixes_has_no_answer_and_names_that_column():
    frame = draw(planted.keen_region).frame
    frame["price"] = frame.region.map(dict(zip("NSEWC", [8.5, 9, 10.2, 11, 12], strict=True)))
    with pytest.raises(InputError, match="“price” is fully determined by “region”"):
        ask(frame, {"price": Shift(1)})


def test_a_mediator_is_pointed_out_and_may_follow():
    random = np.random.default_rng(0)
    ads = random.uniform(0, 50, 600)
    visits = 4 * ads + random.normal(0, 30, 600)
    frame = pd.DataFrame({"ads": ads, "visits": visits, "sales": ads + 0.5 * visits + random.normal(0, 10, 600)})
    direct, total = (ask(frame, {"ads": Shift(1)}, follows=names) for names in ([], ["visits"]))
    assert (direct.held_fixed, total.follows) == (("visits",), ("visits",))
    assert "visits" in direct.reasons
    assert (direct.difference, total.difference) == pytest.approx((1, 3), abs=0.2)


def test_what_is_made_from_the_lever_or_the_target_follows_and_can_be_held():
    case = draw(planted.formulas)
    assert (case.answer().held_fixed, set(case.answer().follows)) == (("price",), {"net", "revenue"})
    same_revenue = (case.frame.revenue / (case.frame.net - 1) - case.frame.units).mean()
    assert ask(case.frame, case.changes, fixed=["revenue"]).difference == pytest.approx(same_revenue, rel=0.01)


def test_setting_a_store_gives_the_gap_between_its_level_and_the_others():
    frame = stores(40)
    levels = (frame.units + 12 * frame.price).groupby(frame.store).mean()
    low, high = ask(frame, {"store": SetTo("7")}).interval
    assert low < levels[7] - levels.mean() < high < low + 10


def test_a_share_stays_a_share_and_an_amount_is_never_negative():
    assert 0.5 < ask(draw(planted.two_classes).frame, {"fee": Shift(1e6)}).after <= 1
    assert ask(draw(planted.line).frame, {"rate": Shift(1e6)}).after == pytest.approx(0)


@pytest.mark.parametrize("kind", [planted.counts_with_zeros, planted.two_classes, planted.daily_panel])
def test_samples_answer_as_all_rows_do(monkeypatch, kind):
    case = draw(kind)
    monkeypatch.setattr(calibration, "MOST_ROWS", 10**6)
    whole = case.answer()
    monkeypatch.setattr(calibration, "MOST_ROWS", 300)
    monkeypatch.setattr(outcome, "SAMPLE_ROWS", 1200)
    sampled = case.answer()
    assert sampled.difference != whole.difference
    assert sampled.interval == pytest.approx(whole.interval, abs=0.15 * np.ptp(whole.interval))


def test_one_fit_serves_every_later_scenario(monkeypatch):
    problem = mlcore.define(draw(planted.several_levers).frame, "sales")
    what_if(problem, {"tv": Shift(1)})
    monkeypatch.setattr(shape, "fit", lambda *arguments, **options: pytest.fail("refitted"))
    assert what_if(problem, {"radio": Scale(1.1), "shelf": SetTo("top")}).difference > 0


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.integers(4, 60), st.sampled_from(["number", "count", "class", "rare", "huge"]))
def test_any_small_table_gets_a_finite_answer_or_a_named_cause(seed, rows, target):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": random.choice([random.normal(size=rows), random.integers(0, 2, rows), random.pareto(0.5, rows)]),
            "gappy": np.where(random.random(rows) < 0.5, np.nan, random.normal(size=rows)),
            "kind": random.choice(list("abcdef")[: random.integers(1, 7)], rows),
            "day": planted.weeks(random.integers(0, random.integers(2, 200), rows)),
        }
    )
    targets = {"number": random.normal(size=rows), "count": random.poisson(0.7, rows), "huge": random.pareto(0.2, rows)}
    frame["y"] = (targets | {"class": random.choice(list("pqr"), rows), "rare": np.arange(rows) < 1})[target]
    for changes in ({"x": Scale(3)}, {"gappy": SetTo(1)}, {"kind": SetTo("a")}, {"day": Shift(40)}):
        try:
            effect = what_if(mlcore.define(frame, "y", list(frame.columns[:-1])), changes)
        except InputError as error:
            assert error.note.text("pt")  # noqa: PT017
        else:
            assert -np.inf < effect.interval[0] <= effect.difference <= effect.interval[1] < np.inf


def test_one_customer_s_response_rises_wherever_the_true_one_does():
    for seed in range(5):
        case = draw(planted.one_customer, seed)
        problem = mlcore.define(case.frame, "churned")
        moves = [what_if(problem, {"fee": SetTo(fee)}, case.where).difference for fee in (60, 75, 99)]
        assert moves[0] < moves[1] < moves[2]
