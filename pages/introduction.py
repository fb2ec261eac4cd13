"""What machine learning is: a rule learnt from examples, and the rows on which it is chosen and judged."""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.parameters import evenly
from mlcore.setup import Setup
from mlui.charts.curves import draw_curves
from mlui.charts.fit import draw_fit
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import Data, choose_columns, choose_data
from mlui.frame.scripts import Script
from mlui.lessons.introduction import numbers
from mlui.lessons.introduction.charts import draw_gains, draw_parts, draw_rule
from mlui.lessons.introduction.numbers import BASE_SALES, BUDGETS, MARKETS, PARTS, SLOPES
from mlui.server.cache import cached, heavy
from mlui.text import plain, t

MOST_ROWS = 400
TRAIN_SHARE = 0.6
CONTRACTS_SEED = 26  # one k is best in validation, so the last step has one answer


def choose_only(table: str, rows: int, seed: int = 0) -> Data:
    """The words of this lesson are about its two problems, so it offers no other table."""
    return choose_data(table, only=lambda name: name == table, rows=rows, seed=seed, most_rows=MOST_ROWS)


def five_markets() -> None:
    slope = controls.slider("slope", SLOPES, 0.5, main=True, spec=".1f")

    @live()
    def show(slope: float) -> None:
        draw_rule(slope)
        page.figures({plain("figure.miss"): numbers.mean_miss(slope)})

    markets = numbers.predictions(slope)
    first = markets.iloc[0]
    page.reading(t("reading.rule", base=BASE_SALES, slope=slope, mean=numbers.mean_miss(slope), **first))
    page.table(markets.rename(columns=lambda name: plain(f"market.{name}")))
    best = cached(numbers.best_slope, SLOPES)
    page.facts(best=best, least=numbers.mean_miss(best))
    challenge.check("learn", slope == best, by=["slope"])
    page.code(Script("rule", MARKETS.copy, {"base": BASE_SALES, "slope": slope}))


def three_media() -> None:
    problem = choose_only("advertising", rows=200).problem
    budget = controls.slider("budget", BUDGETS, 100, main=True)
    fitted = cached(numbers.fitted_gains, problem)
    truth = numbers.true_gains()

    @live()
    def show(budget: int) -> None:
        draw_gains(fitted, truth, budget)

    gains = fitted.loc[budget]
    page.reading(t("reading.media", rows=len(problem), budget=budget, **gains), t("reading.truth", **truth.loc[budget]))
    page.facts(**gains)
    page.code(Script("media", problem.frame.copy, {"budget": budget}))


def three_parts() -> None:
    problem = choose_only("late_payments", rows=MOST_ROWS, seed=CONTRACTS_SEED).problem
    share = controls.slider("train_share", evenly(0.4, 0.8, 0.05), TRAIN_SHARE, main=True, spec=".0%")
    seed = controls.seed()

    @live()
    def show(share: float) -> None:
        draw_parts(numbers.three_parts(len(problem), share, seed))

    counts = {part: len(rows) for part, rows in numbers.three_parts(len(problem), share, seed).items()}
    page.reading(t("reading.parts", rows=len(problem), **counts))
    page.facts(**counts)
    page.code(numbers.three_parts)


def tuning() -> None:
    problem = choose_columns(choose_only("late_payments", rows=MOST_ROWS, seed=CONTRACTS_SEED), 1)
    parts = numbers.three_parts(len(problem), TRAIN_SHARE, controls.seed())
    notches = [k for k in numbers.NEIGHBORS if k < len(parts["train"])]
    k = controls.slider("neighbors", notches, 1, main=True)
    fits = heavy(numbers.over_neighbors, problem, notches, parts)
    seen = {part: fits.accuracy[part].to_numpy() for part in PARTS[:2]}
    left, right = st.columns(2)

    @live()
    def show(k: int) -> None:
        with left:
            draw_fit("late", fits.canvas, fits.pictures[notches.index(k)], rows=parts["train"])
        with right:
            draw_curves("accuracy", notches, seen, (plain("axis.k"), plain("metric.accuracy")), present=k, log=True)
        page.figures({plain(f"figure.{part}"): t("percent", share=fits.accuracy[part][k]) for part in seen})

    now = fits.accuracy.loc[k]
    best = fits.accuracy["validation"].idxmax()
    final = fits.accuracy.loc[best]
    page.reading(
        t("reading.neighbors", k=k, train=now["train"], validation=now["validation"]),
        t("reading.final", best=best, test=final["test"]),
    )
    page.facts(train=now["train"], validation=final["validation"], test=final["test"], best=best)
    challenge.check("tune", now["validation"] == final["validation"], by=["neighbors"])
    page.code(
        Setup(problem, "knn", {"neighbors": k}, [numbers.scored_on(parts, "validation")], ["accuracy"]),
        Setup(problem, "knn", {"neighbors": int(best)}, [numbers.scored_on(parts, "test")], ["accuracy"]),
    )


page.start("introduction")
screens = {"rule": five_markets, "media": three_media, "split": three_parts, "tuning": tuning}
screens[page.views(*screens)]()
