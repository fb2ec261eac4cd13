from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore import InputError, Measure, Scale, SetTo, Shift, what_if
from mlcore.models import MODELS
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


@pytest.mark.parametrize("name", MODELS)
def test_any_fitted_model_gives_its_problem_s_answer_from_the_observed_mean(name):
    model, mask = shop_model(FRAME, name, **({"trees": 10} if name == "forest" else {})), FRAME.price > 40
    changes = {"staff": Scale(1.25), "price": Shift(-3), "region": SetTo("south"), "day": Shift(14)}
    rows = FRAME[mask]
    truth = 6 + 0.75 * rows.staff.mean() + 10 * (rows.region == "north").mean() + 1.4
    effect = what_if(model, changes, where=mask)
    assert effect == what_if(MODEL.problem, changes, where=mask)
    assert effect.before == pytest.approx(rows.units.mean())
    assert effect.total_after == pytest.approx(rows.units.sum() + len(rows) * effect.difference)
    assert effect.difference == pytest.approx(truth, rel=0.1)
    assert FRAME.equals(shop())


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_classes_give_the_positive_share_and_money_follows_the_changed_price(positive):
    frame, cut = CHURN.draw(3000), {"price": Scale(0.9)}
    problem, cheaper = mlcore.define(frame, "churned", positive=positive), frame.assign(price=frame.price * 0.9)
    effect = what_if(problem, cut)
    fall = (CHURN.truth(cheaper) - CHURN.truth(frame)).mean()
    assert effect.before == pytest.approx((frame.churned == positive).mean())
    assert effect.difference == pytest.approx(fall if positive == "yes" else -fall, rel=0.25)
    revenue = what_if(problem, cut, measure=Measure("no", 12, "price"))
    stays, kept = frame.churned == "no", CHURN.truth(frame) - CHURN.truth(cheaper)
    assert revenue.total_before == pytest.approx((12 * frame.price * stays).sum())
    assert revenue.total_after == pytest.approx((12 * cheaper.price * (stays + kept)).sum(), rel=0.01)


def test_each_segment_s_line_is_its_own_scenario():
    table = what_if(MODEL, {"price": Scale(0.9)}, FRAME.staff > 2).by("region")
    south = what_if(MODEL, {"price": Scale(0.9)}, (FRAME.staff > 2) & (FRAME.region == "south"))
    assert table.loc["south"].tolist()[:-1] == [
        south.rows,
        south.before,
        south.after,
        south.difference,
        *south.interval,
    ]
    assert table["rows"].sum() == (FRAME.staff > 2).sum()


def test_the_differences_of_three_classes_cancel():
    model = mlcore.fit(mlcore.define(SIMULATIONS["trousers"].draw(200), "size"), "linear")
    moves = [what_if(model, {"weight_kg": Shift(5)}, measure=Measure(size)).difference for size in ("38", "42", "46")]
    assert moves[0] < 0 < moves[2]
    assert sum(moves) == pytest.approx(0, abs=1e-12)


def test_where_takes_any_mask_over_the_table_or_the_rows_in_use():
    frame = FRAME.assign(units=FRAME.units.mask(FRAME.index % 7 == 0))
    model, mask = shop_model(frame), frame.region == "south"
    used = mask[frame.units.notna()]
    expected = frame.units[mask].mean()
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
        ({"day": Shift(1e12)}, None, "“day” too large"),
        ({"cost": Scale(2)}, None, "no column named “cost”"),
        ({"units": Scale(2)}, None, "“units” is what the model predicts"),
        ({"unused": Scale(2)}, None, "does not use “unused”"),
        ({"region": SetTo("mars")}, None, "“mars” in “region”"),
        ({"region": SetTo(None)}, None, "“None” in “region”"),
        ({"price": SetTo("cheap")}, None, "“price” needs a number"),
        ({"price": Scale(np.nan)}, None, "“price” needs a number"),
        ({"price": Scale(np.inf)}, None, "“price” too large"),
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


def test_filters_choose_as_pandas_does():
    filters = {"region": OneOf(("south",)), "unused": Between(0), "day": Between("2024-03-01", "2024-06-30")}
    expected = FRAME.query("region == 'south' and unused >= 0 and '2024-03-01' <= day <= '2024-06-30'")
    assert matching(MODEL.problem, filters).tolist() == expected.index.tolist()


def test_an_impossible_value_is_flagged():
    assert what_if(MODEL, {"price": SetTo(40), "region": SetTo("south"), "staff": SetTo(4)}).outside_share == 0
    assert what_if(MODEL, {"price": SetTo(-5)}).outside_share == 1
    effect = what_if(shop_model(FRAME, "tree"), {"price": Scale(1.2)})
    assert effect.outside_share == pytest.approx((FRAME.price * 1.2 > FRAME.price.max()).mean())
    assert "carries the trend on" in str(effect.notes[1])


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
    effect = what_if(shop_model(frame), {"price": Shift(1)})
    assert effect.difference == pytest.approx(0.75 * -2, rel=0.05)
    assert "blank in 100 rows" in str(effect.notes[-1])
