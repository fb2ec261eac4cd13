"""What is held fixed, recomputed and left out when a lever changes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.checks.formulas import find_formulas
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.scenarios.roles import assign_roles
from mlui import SITE


def table(*lines, rows=300):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "price": random.uniform(8, 12, rows).round(2),
            "cost": random.uniform(4, 6, rows).round(2),
            "kg": random.choice([0.8, 1, 1.25], rows),
            "tv": random.uniform(1, 50, rows).round(),
            "radio": random.uniform(0, 20, rows).round(),
            "units": random.integers(200, 600, rows).astype(float),
        }
    )
    for line in lines:
        frame = frame.eval(line).round(4)
    return frame


def roles_of(frame, target, levers, drop=(), **choices):
    problem = Problem(frame, target, "regression", [name for name in frame if name not in (target, *drop)])
    return assign_roles(problem, find_formulas(problem), levers, **choices)


def recomputed(roles, frame, **new):
    before = {name: frame[name].to_numpy(float) for name in roles.inputs}
    return roles.recompute(before, before | {name: np.asarray(values, float) for name, values in new.items()})


LEDGER = ("revenue = price * units", "spent = cost * units", "profit = revenue - spent")


@pytest.mark.parametrize(
    ("lines", "target", "lever", "computed", "left_out"),
    [
        (["taxed = 1.2 * price", "per_kg = taxed / kg"], "units", "price", "taxed per_kg", ""),
        (["taxed = 1.2 * price"], "units", "tv", "", ""),
        (["revenue = price * units", "per_ad = revenue / tv"], "units", "price", "", "revenue per_ad"),
        (["revenue = price * units"], "revenue", "price", "", "units"),
        (["revenue = price * units"], "revenue", "tv", "", "units"),
        (["net = price - cost", "revenue = net * units"], "revenue", "price", "net", "units"),
        (LEDGER, "profit", "price", "", "units revenue spent"),
        (LEDGER, "profit", "tv", "", "units revenue spent"),
        (LEDGER, "units", "price", "", "revenue spent profit"),
        (["total = tv + radio"], "total", "price", "", "tv radio"),
        (["total = tv + radio"], "units", "total", "tv radio", ""),
        (["price_per_kg = price / kg"], "price", "kg", "", "price_per_kg"),
        (["price_per_kg = price / kg"], "units", "price_per_kg", "price", ""),
    ],
)
def test_default_roles(lines, target, lever, computed, left_out):
    frame = table(*lines)
    roles = roles_of(frame, target, [lever])
    assert (list(roles.recomputed), list(roles.left_out)) == (computed.split(), left_out.split())
    assert sorted([*roles.held_fixed, *roles.follows, lever, target]) == sorted(frame)
    for name in roles.follows:
        assert all(" = " in roles.reasons[name].text(language) for language in ("en", "pt"))


def test_an_average_price_stays_fixed_though_it_was_computed_from_the_target():
    frame = table().assign(revenue=lambda frame: (frame.price * frame.units + frame.cost).round())
    frame = frame.drop(columns=["price", "cost"]).eval("avg_price = revenue / units")
    assert roles_of(frame, "revenue", ["tv"]).left_out == ("units",)
    assert roles_of(frame, "units", ["avg_price"]).left_out == ("revenue",)


CHAIN = ("taxed = 1.2 * price", "per_kg = taxed / kg", "total = tv + radio", "log_tv = log(tv)")
CHAIN += ("margin = (price - cost) / price",)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.sampled_from(["price", "taxed", "per_kg", "kg", "tv", "total", "log_tv", "margin"]), st.floats(0.8, 1.2))
def test_every_formula_holds_after_any_change(lever, factor):
    frame = table(*CHAIN)
    new = {lever: frame[lever] * factor}
    after = frame.assign(**new, **recomputed(roles_of(frame, "units", [lever]), frame, **new))
    for line in CHAIN:
        np.testing.assert_allclose(after.eval(line), after, atol=2e-3)


def test_rounding_and_blanks_are_kept():
    frame = table("per_kg = price / kg").round(2)
    frame.loc[0, "per_kg"] = frame.loc[1, "kg"] = frame.loc[2, "price"] = np.nan
    roles = roles_of(frame, "units", ["price"])
    np.testing.assert_array_equal(recomputed(roles, frame, price=frame.price)["per_kg"], frame.per_kg)
    doubled = recomputed(roles, frame, price=2 * frame.price)["per_kg"]
    np.testing.assert_allclose(doubled[:3], [np.nan, 2 * frame.per_kg[1], frame.per_kg[2]])


def test_a_chain_runs_through_a_column_that_is_no_predictor():
    frame = table("total = tv + radio", "per_kg = total / kg")
    roles = roles_of(frame, "units", ["tv"], drop=["total"])
    new = recomputed(roles, frame, tv=frame.tv + 1)
    assert list(new) == ["per_kg"]
    np.testing.assert_allclose(new["per_kg"], frame.per_kg + 1 / frame.kg)


def test_king_county_s_living_area_is_shared_between_its_floors():
    houses = pd.read_csv(SITE / "sample_data/kc_house_data.csv")
    roles = roles_of(houses, "price", ["sqft_living"])
    new = recomputed(roles, houses, sqft_living=1.1 * houses.sqft_living)
    np.testing.assert_allclose(pd.DataFrame(new), 1.1 * houses[["sqft_above", "sqft_basement"]])
    assert {"bathrooms", "grade"} <= set(roles.close)
    assert roles_of(houses, "price", ["sqft_basement"]).follows == ("sqft_living",)


def test_fixed_and_follows_overrule_the_defaults():
    frame = table("total = tv + radio", "revenue = price * units")
    roles = roles_of(frame, "units", ["tv"], fixed=["total", "revenue"], follows=["kg"])
    assert (roles.recomputed, roles.left_out) == (("radio",), ("kg",))
    np.testing.assert_allclose(recomputed(roles, frame, tv=frame.tv + 2)["radio"], frame.radio - 2)
    assert roles_of(frame, "units", ["tv"], follows=["radio"]).left_out == ("radio", "total", "revenue")


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"fixed": ["taxed"]}, "roles.cannot_stay"),
        ({"fixed": ["price"]}, "roles.is_lever"),
        ({"follows": "units"}, "roles.is_target"),
        ({"fixed": ["kg"], "follows": ["kg"]}, "roles.both"),
        ({"fixed": ["kg"], "drop": ["kg"]}, "roles.not_a_predictor"),
        ({"follows": ["nothing"]}, "missing_columns"),
    ],
)
def test_an_impossible_request_names_its_cause(choices, cause):
    with pytest.raises(InputError) as error:
        roles_of(table("taxed = 1.2 * price"), "units", ["price"], **choices)
    assert error.value.id == cause
    assert "“" in error.value.note.text("pt")


def test_a_change_that_leaves_a_formula_without_a_value_is_refused():
    frame = table("log_tv = log(tv)")
    with pytest.raises(InputError, match="would have no value"):
        recomputed(roles_of(frame, "units", ["tv"]), frame, tv=0 * frame.tv)


def test_what_a_category_sets_follows_it():
    frame = table().assign(plan=np.resize(["basic", "plus", "max"], 300), rare=np.arange(300) % 100 == 0)
    frame["list_price"] = frame.plan.map({"basic": 10, "plus": 20, "max": 45})
    frame["tier"] = frame.plan.map({"basic": "low", "plus": "high", "max": "high"})
    assert roles_of(frame, "units", ["plan"]).left_out == ("list_price", "tier")
    assert roles_of(frame, "units", ["tier"]).left_out == ()
    assert roles_of(frame, "units", ["plan"], fixed=["tier"]).left_out == ("list_price",)


def test_a_possible_mediator_is_pointed_out():
    frame = table()
    frame["visits"] = 3 * frame.tv + np.random.default_rng(1).normal(0, 30, len(frame))
    roles = roles_of(frame, "units", ["tv"])
    assert roles.close == ("visits",)
    assert roles.reasons["visits"].values["correlation"] == pytest.approx(frame.tv.corr(frame.visits))
    assert roles_of(frame, "units", ["tv"], follows=["visits"]).close == ()


def test_in_a_panel_only_what_moves_within_a_store_is_close():
    random = np.random.default_rng(0)
    store = np.repeat(np.arange(3000), 4)
    size, push = random.normal(0, 5, 3000)[store], random.normal(size=len(store))
    frame = pd.DataFrame({"store": store.astype(str), "tv": size + push, "visits": push - size / 9, "size": size})
    frame = frame.assign(staff=size + random.normal(size=len(store)), units=random.normal(size=len(store)))
    problem = Problem(frame, "units", "regression", list(frame)[:-1], unit="store")
    assert assign_roles(problem, (), ["tv"]).close == ("visits",)
    assert assign_roles(problem, (), ["store"]).left_out == ("size",)
