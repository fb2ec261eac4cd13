"""Best subset and stepwise selection."""

import streamlit as st

import mlcore
from mlcore.metrics import mean_and_error
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import Split
from mlcore.teaching import subsets
from mlui.charts.bars import draw_bars
from mlui.charts.curves import draw_curves
from mlui.charts.live import live
from mlui.frame import challenge, columns, controls, page
from mlui.frame.data_choice import choose_data
from mlui.lessons.shared.figures import show_scores
from mlui.lessons.subset_selection import comparisons, numbers
from mlui.lessons.subset_selection.charts import MOST_NAMES, draw_by_size, draw_effort, draw_membership, draw_slopes
from mlui.lessons.subset_selection.numbers import Selection
from mlui.server.cache import cached, heavy
from mlui.text import plain, say, t

NOISE_COLUMNS = (0, 1, 2, 5, 10, 20, 40, 60)
CRITERIA = ("bic", "cp", "adj_r2")


def choose_folds(problem: Problem) -> list[Split]:
    return cached(mlcore.make_folds, problem, controls.slider("folds", range(2, 21), 10), seed=controls.seed())


def least_squares(problem: Problem, found: Selection, size: int) -> Setup:
    return Setup(numbers.on_terms(problem, found, size), "linear", {}, metrics=["rmse"])


def search(problem: Problem, found: Selection, method: str, size: int) -> None:
    left, right = st.columns([3, 2])

    @live()
    def show(size: int) -> None:
        with left:
            draw_membership(found, size)
        with right:
            draw_by_size("rss", {"train": found.rss}, plain("control.criterion.rss"), size)

    entering, leaving = found.change(size)
    page.reading(
        t("reading.enters", size=size, entering=entering, count=len(entering)),
        t("reading.leaves", leaving=leaving, count=len(leaving)) if leaving else "",
        t("reading.criteria", **found.criteria.loc[size]),
        *map(say, found.notes),
    )
    steps = [subsets.in_or_out] if method == "best" else [subsets.best_to_add, subsets.best_to_drop]
    page.code(subsets.METHODS[method], *steps, least_squares(problem, found, size))


def how_many(problem: Problem, found: Selection, method: str, size: int, is_hitters: bool) -> None:
    criterion = controls.choice("criterion", [name for name in CRITERIA if not (name == "cp" and found.is_wide)])
    means, errors = mean_and_error(
        heavy(numbers.cross_validate, problem, method, choose_folds(problem), found.sizes[-1])
    )
    name = plain(f"control.criterion.{criterion}")
    best = int(means.argmin())
    left, right = st.columns(2)

    @live()
    def show(size: int) -> None:
        with left:
            draw_by_size(
                "criterion", {name: found.criteria[criterion].to_numpy()}, name, size, found.best_size(criterion)
            )
        with right:
            draw_by_size("cv", {"cv": means}, plain("metric.rmse"), size, best, errors)
        show_scores("rmse", train=found.criteria["rmse"][size], cv=means[size])

    page.reading(
        "" if found.is_wide else t("reading.picks", **{name: found.best_size(name) for name in CRITERIA}),
        t(
            "reading.cv",
            size=size,
            score=means[size],
            error=errors[size],
            best=best,
            least=means[best],
            baseline=means[0],
            train=found.criteria["rmse"][size],
        ),
        *map(say, found.notes),
    )
    challenge.check("lean", is_hitters and size <= 8 and means[size] <= 1.02 * means[best])
    page.code(numbers.cross_validate, numbers.select, least_squares(problem, found, size))


def methods(problem: Problem, found: Selection, size: int, is_hitters: bool) -> None:
    tried, excess = heavy(comparisons.compare_methods, problem)
    names = {method: plain(f"control.method.{method}") for method in tried}
    left, right = st.columns([2, 3])
    with left.container(key="last_on_phone"):
        draw_effort({names[method]: count for method, count in tried.items()})

    @live()
    def show(size: int) -> None:
        with right:
            series = {names[method]: excess[method].to_numpy() for method in tried}
            draw_curves("excess", excess.index, series, (plain("control.size"), plain("excess")), present=size)

    behind = [method for method in tried if excess[method][size] > 0]
    page.reading(
        t("reading.effort", best=tried["best"], forward=tried["forward"])
        if "best" in tried
        else t("reading.no_best", most=subsets.MOST_FOR_BEST, columns=len(found.names), models=2.0 ** len(found.names)),
        t(
            "reading.behind",
            size=size,
            methods=[t(f"control.method.{method}") for method in behind],
            gap=excess.loc[size].max(),
        )
        if behind
        else t("reading.agree", size=size),
        "" if "backward" in tried else t("reading.no_backward"),
    )
    challenge.check("greedy", is_hitters and len(behind) == 3)
    page.code(*subsets.METHODS.values(), subsets.in_or_out, subsets.best_to_add, subsets.best_to_drop)


def against_lasso(problem: Problem, found: Selection, method: str, size: int) -> None:
    splits = choose_folds(problem)
    scores = heavy(numbers.cross_validate, problem, method, splits, found.sizes[-1])
    compared = heavy(comparisons.against_lasso, problem, splits, scores)
    names = [plain(f"control.method.{method}"), "LASSO"]
    left, right = st.columns(2)

    @live()
    def show(size: int) -> None:
        with left:
            draw_slopes(found, compared.lasso_slopes, size, names, plain("effect", target=problem.target))
        with right:
            draw_by_size(
                "duel", dict(zip(names, (compared.subset, compared.lasso), strict=True)), plain("metric.rmse"), size
            )

    gap, error = compared.gap[size], compared.gap_error[size]
    page.reading(
        t("reading.duel", size=size, subset=compared.subset[size], lasso=compared.lasso[size], error=error),
        t("reading.duel.clear" if abs(gap) > 2 * error else "reading.duel.unclear"),
    )
    page.code(comparisons.against_lasso, comparisons.lasso_by_size)


def stability(problem: Problem, found: Selection, method: str, size: int) -> None:
    choices = heavy(comparisons.resampled_choices, problem, method, controls.seed())
    shown = numbers.by_entry(found.chosen)[:MOST_NAMES]
    title = plain("times_chosen", samples=len(choices))

    @live()
    def show(size: int) -> None:
        times = choices[:, size, shown].sum(axis=0)
        outside = ~found.chosen[size, shown]
        draw_bars("stability", found.names[shown].tolist(), times, title, domain=(0, len(choices)), marked=outside)

    different, same = comparisons.agreement(choices, found, size)
    page.reading(t("reading.stability", samples=len(choices), size=size, different=different, same=same))
    page.code(comparisons.resampled_choices)


page.start("subset_selection")
view = page.views("search", "size", "methods", "lasso", "stability")
data = choose_data("hitters", ["regression"], most_rows=5000)
noise = controls.slider("noise_columns", NOISE_COLUMNS, 0)
usual = "best" if len(data.problem.terms) + noise <= subsets.MOST_FOR_BEST else "forward"
method = "forward" if view == "methods" else controls.choice("method", list(subsets.METHODS), usual)
problem = cached(columns.with_noise, data.problem, noise, controls.seed()) if noise else data.problem
found = heavy(numbers.select_all_rows, problem, method)
size = controls.slider("size", found.sizes[1:], 4 if view != "search" else 7, main=True)
if view == "search":
    search(problem, found, method, size)
elif view == "size":
    how_many(problem, found, method, size, data.name == "hitters" and not noise)
elif view == "methods":
    methods(problem, found, size, data.name == "hitters" and not noise)
else:
    {"lasso": against_lasso, "stability": stability}[view](problem, found, method, size)
if len(found.names) > MOST_NAMES and view in ("search", "lasso", "stability"):
    st.caption(t("some_names", shown=MOST_NAMES, terms=len(found.names)))
