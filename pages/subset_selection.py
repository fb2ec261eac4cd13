"""Best subset and stepwise selection."""

import streamlit as st

import mlcore
import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.comparison.assessment import margin
from mlcore.metrics import mean_and_error
from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.teaching import subsets
from mlui.charts.bars import draw_bars
from mlui.charts.curves import draw_curves
from mlui.charts.live import live
from mlui.frame import challenge, columns, controls, naming, page, samples
from mlui.frame.data_choice import about, choose_data
from mlui.lessons.shared.figures import show_scores
from mlui.lessons.subset_selection import comparisons, numbers
from mlui.lessons.subset_selection.charts import (
    MOST_NAMES,
    draw_by_size,
    draw_effort,
    draw_every_model,
    draw_membership,
    draw_slopes,
)
from mlui.lessons.subset_selection.exact import least_squares, search_script
from mlui.lessons.subset_selection.numbers import Selection
from mlui.server.cache import cached, heavy
from mlui.text import plain, say, t

NOISE_COLUMNS = (0, 1, 2, 5, 10, 20, 40, 60)
CRITERIA = ("bic", "cp", "adj_r2")


def choose_folds(problem: Problem) -> list[Split]:
    return cached(mlcore.make_folds, problem, controls.slider("folds", range(2, 21), 10), seed=controls.seed())


def about_noise(plain_table: Problem, with_noise: Problem) -> str:
    """What the noise columns do to the RSS of the model that has every column."""
    before, after = (cached(numbers.least_squares_rss, each) for each in (plain_table, with_noise))
    page.facts(before=before, after=after)
    return t("reading.noise", before=before, after=after, count=len(with_noise.terms) - len(plain_table.terms))


def every_model() -> None:
    sample = samples.SAMPLES["advertising"]
    problem = sample.problem
    naming.use(sample, problem)
    page.describe_table(about(sample, problem))
    size = controls.slider("size", range(1, 4), 3, main=True)
    rss = cached(numbers.every_model, problem)
    found = cached(numbers.select_all_rows, problem, "best")
    with_noise = cached(columns.with_noise, problem, 1)

    @live()
    def show(size: int) -> None:
        draw_every_model(rss, size, cached(numbers.least_squares_rss, with_noise))

    page.reading(
        t("reading.every", size=size, names=found.names[found.chosen[size]].tolist(), **found.criteria.loc[size]),
        about_noise(problem, with_noise),
    )
    page.facts(none=found.rss[0], one=found.rss[1], two=found.rss[2])
    page.code(numbers.every_model, least_squares(problem, found, size))


def search(problem: Problem, found: Selection, method: str, size: int, noise_sentence: str) -> None:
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
        noise_sentence,
        *map(say, found.notes),
    )
    steps = [subsets.in_or_out] if method == "best" else [subsets.best_to_add, subsets.best_to_drop]
    page.code(subsets.METHODS[method], *steps, least_squares(problem, found, size))


def how_many(problem: Problem, found: Selection, method: str, size: int) -> None:
    criterion = controls.choice("criterion", [name for name in CRITERIA if not (name == "cp" and found.is_wide)])
    splits = choose_folds(problem)
    means, errors = mean_and_error(heavy(numbers.cross_validate, problem, method, splits, found.sizes[-1]))
    name = plain(f"control.criterion.{criterion}")
    best = int(means.argmin())
    picks = {"best": found.best_size(criterion)}
    if criterion == "bic" and not found.is_wide:
        picks["cp"] = found.best_size("cp")
    left, right = st.columns(2)

    @live()
    def show(size: int) -> None:
        with left:
            draw_by_size("criterion", {name: found.criteria[criterion].to_numpy()}, name, size, picks)
        with right:
            draw_by_size("cv", {"cv": means}, plain("metric.rmse"), size, {"best": best}, errors)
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
    limit = 1.02 * means[best]
    page.facts(best=best, picked=picks["best"], limit=limit)
    challenge.check("lean", size <= 8 and means[size] <= limit, by=["size"], free=["criterion"])
    page.code(search_script(["folds"], problem, splits, size, method=method))


def methods(problem: Problem, found: Selection, size: int) -> None:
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
        t("reading.rss", forward=found.rss[size], least=found.rss[size] / (1 + excess["forward"][size] / 100)),
        "" if "backward" in tried else t("reading.no_backward"),
    )
    challenge.check("greedy", len(behind) == 3, by=["size"])
    winner = str(excess.loc[size].idxmin())
    compared = " ".join(dict.fromkeys(["forward", winner]))
    page.code(search_script(["methods"], problem, [], size, methods=compared))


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
        t("reading.duel.clear" if abs(gap) > margin(error, len(splits)) else "reading.duel.unclear"),
    )
    page.code(search_script(["folds", "lasso"], problem, splits, size, method=method))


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
    page.facts(different=different, first=choices[:, size, shown[0]].sum())
    halves = cached(comparisons.random_halves, problem, controls.seed())
    page.code(search_script(["halves"], problem, halves, size, method=method))


def on_a_table(view: str) -> None:
    data = choose_data("hitters", ["regression"], most_rows=5000)
    noise = controls.slider("noise_columns", NOISE_COLUMNS, 0)
    usual = "best" if len(data.problem.terms) + noise <= subsets.MOST_FOR_BEST else "forward"
    method = "forward" if view == "methods" else controls.choice("method", list(subsets.METHODS), usual)
    problem = cached(columns.with_noise, data.problem, noise, controls.seed()) if noise else data.problem
    found = heavy(numbers.select_all_rows, problem, method)
    size = controls.slider("size", found.sizes[1:], 4 if view != "search" else 7, main=True)
    if view == "search":
        search(problem, found, method, size, about_noise(data.problem, problem) if noise and not found.is_wide else "")
    elif view == "size":
        how_many(problem, found, method, size)
    elif view == "methods":
        methods(problem, found, size)
    elif view == "lasso":
        against_lasso(problem, found, method, size)
    else:
        stability(problem, found, method, size)
    if len(found.names) > MOST_NAMES and view in ("search", "lasso", "stability"):
        st.caption(t("some_names", shown=MOST_NAMES, terms=len(found.names)))


page.start("subset_selection")
screen = page.views("search", "every", "size", "methods", "lasso", "stability")
if screen == "every":
    every_model()
else:
    on_a_table(screen)
