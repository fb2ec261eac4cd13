from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore import InputError, Measure, Scale, SetTo, Shift, what_if
from mlcore.models import MODELS
from mlcore.scenarios import bootstrap, effects
from mlcore.scenarios.segments import Between, OneOf, matching
from mlcore.teaching.simulate import SIMULATIONS

CHURN = SIMULATIONS["churn"]


def limit_linear(monkeypatch, **limits):
    linear = MODELS["linear"]
    monkeypatch.setitem(MODELS, "linear", replace(linear, limits=replace(linear.limits, **limits)))


def shop(rows=400, seed=0):
    """units = 200 - 2 price + 3 staff + 10 in the south + 0.1 a day, with noise that grows with the price."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "price": random.uniform(20, 60, rows),
            "staff": random.integers(1, 9, rows),
            "region": random.choice(["north", "south"], rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, rows), "D"),
            "unused": random.normal(size=rows),
        }
    )
    truth = 200 - 2 * frame.price + 3 * frame.staff + 10 * (frame.region == "south") + 0.1 * frame.day.dt.day_of_year
    return frame.assign(units=truth + random.normal(0, frame.price / 5))


def shop_model(frame, model="linear", **settings):
    problem = mlcore.define(frame, "units", ["price", "staff", "region", "day"], time="")
    return mlcore.fit(problem, model, **settings)


FRAME = shop()
MODEL = shop_model(FRAME)


@pytest.mark.parametrize("name", ["baseline", "linear", "knn", "tree", "forest", "boosting"])
def test_it_equals_predicting_an_edited_table(name):
    model, mask = shop_model(FRAME, name, **({"trees": 10} if name == "forest" else {})), FRAME.price > 40
    changes = {"staff": Scale(1.25), "price": Shift(-3), "region": SetTo("south"), "day": Shift(45)}
    rows = FRAME[mask]
    edited = rows.assign(
        staff=rows.staff * 1.25, price=rows.price - 3, region="south", day=rows.day + pd.Timedelta(days=45)
    )
    effect = what_if(model, changes, where=mask)
    assert (effect.before, effect.after) == pytest.approx((model.predict(rows).mean(), model.predict(edited).mean()))
    assert effect.total_difference == pytest.approx((model.predict(edited) - model.predict(rows)).sum())
    assert effect.interval[0] <= effect.difference <= effect.interval[1]
    assert FRAME.equals(shop())


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_classes_give_the_positive_probability_and_money_follows_the_changed_price(positive):
    frame = CHURN.draw(600)
    model, cheaper = (
        mlcore.fit(mlcore.define(frame, "churned", positive=positive), "linear"),
        frame.assign(price=frame.price * 0.9),
    )
    assert what_if(model, {"price": Scale(0.9)}).after == pytest.approx(model.predict_proba(cheaper)[positive].mean())
    revenue = what_if(model, {"price": Scale(0.9)}, measure=Measure("no", 12, "price"))
    assert revenue.total_after == pytest.approx((12 * cheaper.price * model.predict_proba(cheaper)["no"]).sum())


def test_the_differences_of_three_classes_cancel():
    model = mlcore.fit(mlcore.define(SIMULATIONS["trousers"].draw(200), "size"), "linear")
    moves = [what_if(model, {"weight_kg": Shift(5)}, measure=Measure(size)).difference for size in ("38", "42", "46")]
    assert moves[0] < 0 < moves[2]
    assert sum(moves) == pytest.approx(0, abs=1e-12)


def test_where_takes_any_mask_over_the_table_or_the_rows_in_use():
    frame = FRAME.assign(units=FRAME.units.mask(FRAME.index % 7 == 0))
    model, mask = shop_model(frame), frame.region == "south"
    used = mask[frame.units.notna()]
    expected = model.predict(frame[mask & frame.units.notna()]).mean()
    forms = [mask, used, used.reset_index(drop=True), mask.sort_values(), mask.astype("boolean").mask(~mask)]
    for where in [*forms, mask.to_numpy(), used.to_numpy(), mask.tolist(), used.tolist()]:
        assert what_if(model, {"price": Shift(1)}, where).before == pytest.approx(expected)


@pytest.mark.parametrize(
    ("changes", "where", "words"),
    [
        ({"region": Scale(2)}, None, "“region” holds categories"),
        ({"region": Shift(1)}, None, "“region” holds categories"),
        ({"day": Scale(2)}, None, "“day” holds dates"),
        ({"day": SetTo("soon")}, None, "“day” should hold dates"),
        ({"day": Shift(1e12)}, None, "“day” too far"),
        ({"cost": Scale(2)}, None, "no column named “cost”"),
        ({"units": Scale(2)}, None, "“units” is what the model predicts"),
        ({"unused": Scale(2)}, None, "does not use “unused”"),
        ({"region": SetTo("mars")}, None, "“mars” in “region”"),
        ({"region": SetTo(None)}, None, "“None” in “region”"),
        ({"price": SetTo("cheap")}, None, "“price” needs a number"),
        ({"price": Scale(np.nan)}, None, "“price” needs a number"),
        ({"price": Scale(np.inf)}, None, "“price” too far"),
        ({"price": 0.9}, None, "a Scale, a Shift or a SetTo"),
        ({"price": Scale(2)}, FRAME.price < 0, "segment is empty"),
        ({"price": Scale(2)}, [True, False], "one true or false"),
        ({"price": Scale(2)}, np.arange(400), "one true or false"),
        ({"price": Scale(2)}, "price > 3", "one true or false"),
    ],
)
def test_a_bad_request_names_its_cause(changes, where, words):
    with pytest.raises(InputError, match=words) as caught:
        what_if(MODEL, changes, where)
    assert caught.value.note.text("pt")


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(-50, 50), st.floats(0, 3))
def test_a_linear_model_moves_by_its_coefficient(amount, factor):
    slopes = MODEL.coefficients
    expected = slopes["price"] * amount + slopes["staff"] * FRAME.staff.mean() * (factor - 1)
    assert what_if(MODEL, {"price": Shift(amount), "staff": Scale(factor)}).difference == pytest.approx(
        expected, abs=1e-8
    )


def test_filters_choose_as_pandas_does():
    filters = {"region": OneOf(("south",)), "unused": Between(0), "day": Between("2024-03-01", "2024-06-30")}
    expected = FRAME.query("region == 'south' and unused >= 0 and '2024-03-01' <= day <= '2024-06-30'")
    assert matching(MODEL.problem, filters).tolist() == expected.index.tolist()


def test_an_impossible_value_is_flagged_and_trees_are_said_to_be_flat():
    assert what_if(MODEL, {"price": SetTo(40), "region": SetTo("south"), "staff": SetTo(4)}).outside_share == 0
    assert what_if(MODEL, {"price": SetTo(-5)}).outside_share == 1
    effect = what_if(shop_model(FRAME, "tree"), {"price": Scale(1.2)})
    assert effect.outside_share == pytest.approx((FRAME.price * 1.2 > FRAME.price.max()).mean())
    assert "stays flat" in str(effect.notes[1])


def test_an_unseen_combination_of_seen_values_is_flagged():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"plan": random.choice(["a", "b", "c"], 900), "area": random.uniform(30, 300, 900)})
    frame["price"] = frame.plan.map({"a": 20, "b": 50, "c": 80}) + random.normal(0, 2, 900)
    frame["rooms"] = frame.area / 30 + random.normal(0, 0.3, 900)
    frame["shop"] = np.where(frame.plan == "a", random.choice(["y", "z"], 900), random.choice(["x", "y", "z"], 900))
    model = mlcore.fit(mlcore.define(frame.assign(y=random.normal(size=900)), "y"), "linear")
    assert what_if(model, {"price": SetTo(80)}, frame.plan == "a").outside_share == 1
    assert what_if(model, {"price": SetTo(80)}, frame.plan == "c").outside_share == 0
    assert what_if(model, {"rooms": SetTo(9)}, frame.area < 100).outside_share == 1
    assert str(what_if(model, {"rooms": SetTo(9)}).notes[0]).endswith("such values of “area”.")
    assert what_if(model, {"shop": SetTo("x")}).outside_share == pytest.approx((frame.plan == "a").mean())


def test_blanks_stay_blank_and_are_counted():
    frame = FRAME.assign(price=FRAME.price.mask(FRAME.index < 100))
    effect = what_if(model := shop_model(frame), {"price": Shift(1)})
    assert effect.difference == pytest.approx(0.75 * model.coefficients["price"])
    assert "blank in 100 rows" in str(effect.notes[-1])


def test_the_model_is_refitted_once_and_only_for_an_interval(monkeypatch):
    fits, grow, model = [], bootstrap.grow, shop_model(FRAME)
    monkeypatch.setattr(bootstrap, "grow", lambda *args, **kwargs: fits.append(1) or grow(*args, **kwargs))
    effect = what_if(model, {"price": Scale(0.9)})
    assert not fits
    assert effect.interval != what_if(model, {"staff": Shift(1)}).interval
    assert len(fits) == bootstrap.MOST_REFITS
    assert effect.interval == what_if(shop_model(FRAME), {"price": Scale(0.9)}).interval


def coverage(trial, trials):
    """The share of intervals that hold the truth, after checking that the estimates centre on it."""
    found, truths = zip(*map(trial, range(trials)), strict=True)
    errors = np.array([effect.difference for effect in found]) - truths
    assert abs(errors.mean()) < 3.5 * errors.std() / np.sqrt(trials)
    return np.mean([e.interval[0] <= truth <= e.interval[1] for e, truth in zip(found, truths, strict=True)])


@pytest.fixture
def few_refits(monkeypatch):
    monkeypatch.setattr(bootstrap, "MOST_REFITS", bootstrap.FEWEST_REFITS)


@pytest.mark.parametrize("resample", [MODELS["linear"].limits.resample, 150])
def test_nine_intervals_in_ten_hold_the_true_effect_on_a_number(few_refits, monkeypatch, resample):
    limit_linear(monkeypatch, resample=resample)

    def trial(seed):
        frame = shop(900, seed)
        return what_if(shop_model(frame), {"price": Scale(0.9)}), 0.2 * frame.price.mean()

    assert 0.83 <= coverage(trial, 100) <= 0.97


def test_nine_intervals_in_ten_hold_the_true_effect_on_churn(few_refits):
    def trial(seed):
        frame = CHURN.draw(600, seed=seed)
        rows = frame[monthly := frame.plan == "monthly"]
        truth = (CHURN.truth(rows.assign(price=rows.price * 0.9)) - CHURN.truth(rows)).mean()
        return what_if(mlcore.fit(mlcore.define(frame, "churned"), "linear"), {"price": Scale(0.9)}, monthly), truth

    assert 0.83 <= coverage(trial, 100) <= 0.97


@pytest.mark.parametrize(
    ("name", "chosen"),
    [("boosting", {"trees": 10, "tree_depth": 2}), ("knn", {"neighbors": 40}), ("linear", {"penalty": 5})],
)
def test_the_interval_of_a_model_that_flattens_effects_still_holds_the_truth(few_refits, name, chosen):
    ratios, held = [], []
    for seed in range(20):
        frame = shop(300, seed)
        effect, truth = what_if(shop_model(frame, name, **chosen), {"price": Scale(0.95)}), 0.1 * frame.price.mean()
        ratios.append(effect.difference / truth)
        held.append(effect.interval[0] <= truth <= effect.interval[1] < 1.5 * truth)
    assert np.mean(ratios) < 0.9
    assert np.mean(held) >= 0.8


def test_a_sample_of_a_large_segment_answers_for_all_of_it(monkeypatch):
    limit_linear(monkeypatch, predict=100)
    quick = effects.quick_means(MODEL, {"staff": Shift(1)}, np.arange(400))
    assert quick.before != pytest.approx(MODEL.predict(FRAME).mean())
    assert quick.total_difference == pytest.approx(400 * MODEL.coefficients["staff"])


def test_groups_are_resampled_whole(few_refits):
    def trial(seed, grouped=True):
        random, store = np.random.default_rng(seed), np.repeat(np.arange(40), 10)
        price = random.uniform(20, 60, 40)[store] + random.normal(0, 1, 400)
        units = -2 * price + random.normal(0, 20, 40)[store] + random.normal(0, 2, 400)
        problem = mlcore.define(
            pd.DataFrame({"store": store, "price": price, "units": units}), "units", ["price"], group="store"
        )
        return what_if(
            mlcore.fit(problem if grouped else replace(problem, units=None), "linear"), {"price": Shift(1)}
        ), -2

    assert 0.8 <= coverage(trial, 80) <= 0.97
    assert coverage(lambda seed: trial(seed, grouped=False), 30) < 0.65
