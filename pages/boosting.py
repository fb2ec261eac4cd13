"""Small trees in a row, each correcting the sum of those before it."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.metrics import choose_metric
from mlcore.models import MODELS
from mlcore.models.boosting import BOOSTING
from mlcore.parameters import Settings, evenly
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import holdout
from mlcore.teaching import boosting
from mlui.charts.canvas import Canvas, span
from mlui.charts.curves import draw_curves
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import choose_columns, choose_data, has_two_numbers
from mlui.frame.signals import signal
from mlui.lessons.boosting import deliveries, exact, numbers, pinning
from mlui.lessons.boosting.charts import FIRST_STAGE, draw_adaboost, draw_gaps, draw_stages
from mlui.lessons.shared.figures import show_scores
from mlui.server.cache import cached, heavy
from mlui.text import Event, plain, t

STEPS = 40
RATES = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
ROUNDS = range(1, 201)
SHARES = evenly(0.05, 0.5, 0.05)
START: Settings = {each.name: each.default for each in BOOSTING.parameters} | {
    "trees": 200,
    "tree_depth": 4,
    "learn_rate": 0.1,
}


def stages() -> None:
    data = choose_data("curve", ["regression"], rows=80, most_rows=300)
    rate = controls.parameter(data.problem, "boosting", "learn_rate", 0.5, main=True, notches=RATES)
    depth = controls.parameter(data.problem, "boosting", "tree_depth", 1, notches=range(1, 5))
    problem = choose_columns(data, 1)
    by_rate = heavy(numbers.stages, problem, STEPS, RATES, depth)
    canvas = Canvas.of(problem)
    signal("stage", FIRST_STAGE, 0, STEPS)

    @live()
    def show(rate: float) -> None:
        draw_stages(canvas, by_rate[rate], rate)

    found = by_rate[rate]
    page.reading(t("reading.stages", rate=rate, start=found.errors[0], end=found.errors[-1], rounds=STEPS))
    page.code(exact.stages_script(problem, STEPS, rate, depth), boosting.boost)


def four_deliveries() -> None:
    problem = deliveries.four_deliveries()
    count = controls.slider("round", range(deliveries.ROUNDS + 1), 1, main=True, label=t("round"))
    rate = controls.parameter(problem, "boosting", "learn_rate", 0.5, notches=RATES)
    found = cached(numbers.stages, problem, deliveries.ROUNDS, [rate], 1)[rate]
    canvas = Canvas.of(problem)
    left, right = st.columns(2)

    @live()
    def show(count: int) -> None:
        with left:
            deliveries.draw_sum(canvas, found, count)
        with right:
            deliveries.draw_next_tree(canvas, found, count)
        show_scores("rmse", train=found.errors[count])

    residual = found.residuals[count, -1]
    page.reading(t("reading.deliveries", count=count, predicted=problem.y[-1] - residual, residual=residual, rate=rate))
    challenge.check("close", found.errors[count] < 1, by=["round"])
    page.code(exact.stages_script(problem, count, rate, 1), boosting.boost)


def adaboost() -> None:
    problem = choose_columns(choose_data("moons", ["classification"], only=has_two_numbers, rows=100, most_rows=300), 2)
    found = heavy(numbers.ensemble, problem, STEPS)
    count = len(found.rounds)
    controls.slider("round", range(1, count + 1), 3, main=True, label=t("round"))

    @live()
    def show(number: int) -> None:
        draw_adaboost(found, number)

    page.reading(
        t("reading.adaboost", first=found.wrong[0], last=found.wrong[-1], rows=len(problem), count=count),
        t("reading.guess" if found.rounds[-1].error else "reading.perfect") if count < STEPS else "",
    )
    page.code(exact.adaboost_script(problem, count), boosting.adaboost, boosting.votes)


def choose_settings(problem: Problem) -> Settings:
    return {name: controls.parameter(problem, "boosting", name, START[name], main=name == "trees") for name in START}


def losses_of(problem: Problem, settings: Settings) -> dict[str, np.ndarray]:
    """Every round's losses. They do not depend on `trees`, which only picks one of them."""
    others = {name: value for name, value in settings.items() if name != "trees"}
    seed = controls.seed()
    return heavy(numbers.losses, problem, others, ROUNDS[-1], cached(holdout, problem, seed=seed), seed)


def offer_code(problem: Problem, settings: Settings, *functions: object) -> None:
    split = cached(holdout, problem, seed=controls.seed())
    page.code(
        Setup(problem, "boosting", settings, [split], [choose_metric(problem).name], seed=controls.seed()), *functions
    )


def stop() -> None:
    data = choose_data("credit")
    problem = data.problem
    settings = choose_settings(data.problem)
    patience = controls.slider("patience", (1, 2, 5, 10, 20, 30, 50), 20)
    trees = settings["trees"]
    losses = losses_of(problem, settings)
    metric = t(f"metric.{choose_metric(problem).name}")
    validation = losses["validation"]

    @live()
    def show(trees: int) -> None:
        kept, ended = boosting.early_stop(validation[:trees], patience)
        places = {"kept": kept, "ended": ended}
        marks = {plain(f"mark.{name}"): (at, validation[at - 1]) for name, at in places.items() if at}
        draw_curves("losses", ROUNDS, losses, (plain("round"), metric), present=trees, marks=marks)
        show_scores(choose_metric(problem).name, **{role: each[trees - 1] for role, each in losses.items()})

    kept, ended = boosting.early_stop(validation[:trees], patience)
    page.reading(
        t("reading.losses", trees=trees, metric=metric, **{role: each[trees - 1] for role, each in losses.items()}),
        t(
            "reading.stop" if ended else "reading.no_stop",
            ended=ended,
            kept=kept,
            loss=validation[kept - 1],
            patience=patience,
        ),
    )
    limit = 1.01 * validation.min()
    page.facts(best=int(validation.argmin()) + 1, limit=limit)
    challenge.check("best_round", validation[trees - 1] <= limit, by=["trees"])
    is_quick = data.name == "credit" and trees <= 10 and validation[trees - 1] <= 0.48
    challenge.check("stop", is_quick, by=["trees", "learn_rate"])
    offer_code(problem, settings, boosting.early_stop)


def offer_pins(problem: Problem, present: Settings) -> None:
    """Pin the present setting, or take a pair that differs in one thing."""
    cost = MODELS["boosting"].parameter("loss_reduction").notches(problem)[-9]
    pairs = {"tree_depth": (1, 2), "learn_rate": (1, 0.1), "sample_size": (1, 0.5), "loss_reduction": (0, cost)}
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        pinning.button(t("pin"), "pin_present", present, {}, icon=":material/push_pin:", type="primary")
        for name, (first, second) in pairs.items():
            pinning.button(t(f"pair.{name}"), f"pair_{name}", START | {name: first}, START | {name: second})


def compare() -> None:
    data = choose_data("credit")
    problem = data.problem
    present = choose_settings(data.problem)
    pinned = pinning.pinned(problem, "boosting", START | {"learn_rate": 1.0})
    offer_pins(problem, present)
    sides = {"present": present, "pinned": pinned}
    metric = t(f"metric.{choose_metric(problem).name}")
    losses = {side: losses_of(problem, settings) for side, settings in sides.items()}
    table = pd.DataFrame({plain(f"side.{side}"): pinning.in_words(settings) for side, settings in sides.items()}).T
    differing = [name for name in START if name != "trees" and present[name] != pinned[name]]
    labels = [
        f"{side}: {differing[0]} {row[differing[0]]}" if len(differing) == 1 else side for side, row in table.iterrows()
    ]
    columns = st.columns(2)

    @live()
    def show(trees: int) -> None:
        for place, role in zip(columns, ("validation", "train"), strict=True):
            curves = [each[role] for each in losses.values()]
            marks = {plain("side.pinned"): (pinned["trees"], losses["pinned"][role][pinned["trees"] - 1])}
            with place:
                series = dict(zip(labels, curves, strict=True))
                domain = span(*curves, margin=0.13)
                draw_curves(role, ROUNDS, series, (plain("round"), metric), present=trees, marks=marks, y_domain=domain)

    facts: dict[str, Any] = {}
    for side, settings in sides.items():
        curve = losses[side]["validation"][: settings["trees"]]
        facts |= {side: curve[-1], f"{side}_low": curve.min(), f"{side}_round": curve.argmin() + 1}
    page.reading(t("reading.compare", metric=metric, **facts))
    page.table(table.reset_index(names=plain("side")))
    is_close = facts["present"] <= 1.01 * facts["pinned_low"]
    is_met = data.name == "credit" and pinned == START and present["tree_depth"] == 1 and is_close
    challenge.check("stumps", is_met, by=["tree_depth", "learn_rate", "trees"], free=[pinning.KEY])
    offer_code(problem, present)


def gaps() -> None:
    data = choose_data("auto", two_classes=True, most_rows=400)
    share = controls.slider("erased", SHARES, 0.2, main=True, spec=".0%")
    mechanism = controls.choice("missing", numbers.MECHANISMS)
    problem = choose_columns(data, 1)
    seed = controls.seed()
    split = cached(holdout, problem, seed=seed)
    metric = choose_metric(problem).name
    by_share = heavy(numbers.with_gaps, problem, SHARES, mechanism, split, seed)
    canvas = Canvas.of(problem)

    @live()
    def show(share: float) -> None:
        draw_gaps(canvas, by_share[SHARES.index(share)], split)

    found = by_share[SHARES.index(share)]
    values = {
        "gap": found.for_a_gap,
        "observed": found.observed,
        "median": found.at_median,
        "count": found.erased.sum(),
    }
    page.reading(
        t("reading.gaps", column=problem.predictors[0], metric=t(f"metric.{metric}"), score=found.validation, **values),
        t("reading.chances", event=Event(problem.target, problem.positive)) if problem.classes else "",
    )
    page.code(Setup(found.problem, "boosting", numbers.GAP_SETTINGS, [split], [metric], seed=seed))


page.start("boosting")
screens = {
    "stages": stages,
    "deliveries": four_deliveries,
    "adaboost": adaboost,
    "stop": stop,
    "compare": compare,
    "gaps": gaps,
}
screens[page.views(*screens)]()
