"""One tree: its splits, its regions, its rules and its pruning."""

from typing import Any

import numpy as np
import streamlit as st

import mlcore
import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.models import MODELS
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import holdout
from mlcore.teaching import split_gain
from mlui.charts.bars import draw_bars
from mlui.charts.canvas import Canvas
from mlui.charts.curves import draw_curves
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import choose_columns, choose_data
from mlui.frame.samples import SAMPLES, UPLOAD
from mlui.lessons.decision_trees import exact, extrapolation, loans, nodes, numbers, words
from mlui.lessons.decision_trees.charts import draw_regions, draw_tree
from mlui.lessons.decision_trees.extrapolation_chart import draw_extrapolation
from mlui.lessons.decision_trees.split_chart import draw_split
from mlui.lessons.shared.figures import show_scores
from mlui.lessons.shared.scores import plain_metric
from mlui.server.cache import cached, heavy
from mlui.text import number, plain, t

MOST_RULES = 30


def choose_settings(problem: Problem, **defaults: Any) -> dict[str, Any]:
    """The named hyperparameters. Only classes have a choice of impurity."""
    names = [name for name in defaults if name != "impurity" or problem.classes]
    return {name: controls.parameter(problem, "tree", name, defaults[name]) for name in names}


def ten_loans() -> None:
    problem = loans.ten_loans()
    cut = controls.slider("years", loans.CUTS, 5.5, main=True)
    cuts = split_gain.try_every_cut(loans.YEARS, loans.IS_BAD, "gini").set_index("cut")
    best = cuts["gain"].idxmax()
    left, right = st.columns(2)

    @live()
    def show(cut: float) -> None:
        with left:
            loans.draw_loans(problem, cut)
        labels = {"left": t("loans.gini_left"), "right": t("loans.gini_right"), "gain": t("split.gain")}
        page.figures({label: cuts[name][cut] for name, label in labels.items()})

    with right:
        draw_tree(problem, cached(loans.whole_tree, problem))
    page.reading(t("reading.loans", cut=cut, gain=cuts["gain"][cut], best=best, most=cuts["gain"].max()))
    challenge.check("best_cut", cut == best, by=["years"])
    page.code(exact.best_cut_script(loans.YEARS, loans.IS_BAD, "gini"))


def split() -> None:
    problem = choose_columns(choose_data("penguins", most_rows=400), 1)
    kind = controls.parameter(problem, "tree", "impurity") if problem.classes else "squared_error"
    cuts = cached(numbers.cuts_of, problem, kind)
    draw_split(Canvas.of(problem), cuts, plain(f"measure.{kind}"))
    best = cuts.best.to_dict() | {"cut": words.threshold(cuts.best["cut"])}
    page.reading(t("reading.split", count=len(cuts.table), column=problem.predictors[0], **best))
    script = exact.best_cut_script(problem.cells.numbers[:, 0], problem.y, kind)
    page.code(script, split_gain.impurity, split_gain.split_gain, split_gain.try_every_cut)


def grow() -> None:
    data = choose_data("penguins", most_rows=600)
    depth = controls.parameter(data.problem, "tree", "tree_depth", 2, main=True, notches=range(1, 13))
    problem = choose_columns(data, 2)
    costs = [0.0, *MODELS["tree"].parameter("cost_complexity").notches(problem)]
    settings = {"tree_depth": depth} | choose_settings(problem, min_n=2, min_leaf=None, max_leaves=None)
    settings["cost_complexity"] = controls.parameter(problem, "tree", "cost_complexity", 0.0, notches=costs)
    settings |= choose_settings(problem, mtry=None, impurity=None)
    seed = controls.seed()
    metric = plain_metric(problem)
    parts = cached(holdout, problem, seed=seed)
    canvas = Canvas.of(problem, pixels=1)
    left, right = st.columns(2)

    @live()
    def show(depth: int) -> None:
        tree = cached(numbers.grow, problem, settings | {"tree_depth": depth}, parts, seed)
        with left:
            draw_regions(canvas, tree, parts)
        with right:
            draw_tree(problem, tree.root)
        show_scores(metric, train=tree.train, validation=tree.validation)

    tree = cached(numbers.grow, problem, settings, parts, seed)
    scores = {"train": tree.train, "validation": tree.validation, "metric": t(f"metric.{metric}")}
    page.reading(
        t(
            "reading.grow",
            leaves=len(tree.root.leaves),
            baseline=cached(numbers.baseline_score, problem, parts),
            **scores,
        ),
        t("reading.stopped", depth=tree.root.height) if tree.root.height < depth else "",
    )
    challenge.check("memorise", data.name == "penguins" and tree.train == 1, by=["tree_depth"])
    page.code(Setup(problem, "tree", settings, [parts], [metric], seed=seed))


def follow() -> None:
    problem = choose_data("credit").problem
    row = controls.slider("row", range(1, len(problem) + 1), 1, main=True) - 1
    settings = choose_settings(problem, cost_complexity=0.013, tree_depth=5, min_n=None, impurity=None)
    seed = controls.seed()
    metric = plain_metric(problem)
    parts = cached(holdout, problem, seed=seed)
    tree = cached(numbers.grow, problem, settings, parts, seed)
    way = nodes.decision_path(tree.fitted, tree.root, row)
    leaf, _ = way[-1]
    draw_tree(problem, tree.root, [node.number for node, _ in way], plain("tree.row", row=row + 1))
    reasons = words.reasons(problem, row, way)
    observed = str(problem.classes[problem.y[row]]) if problem.classes else problem.y[row]
    page.reading(
        t("reading.way", row=row + 1, reasons=reasons) if reasons else t("reading.stump"),
        t("reading.leaf", rows=leaf.rows, answer=words.answer(problem, leaf), observed=observed),
        t("reading.validation", metric=t(f"metric.{metric}"), score=tree.validation),
    )
    leaves = sorted(tree.root.leaves, key=lambda each: (each is not leaf, -each.rows))
    st.caption(t("rules", shown=len(leaves[:MOST_RULES]), leaves=len(leaves)))
    rules = "\n\n".join(words.rule(problem, each) for each in leaves[:MOST_RULES])
    st.code(rules, language=None, wrap_lines=True, height=240 if len(leaves) > 4 else "content")
    page.code(Setup(problem, "tree", settings, [parts], [metric], seed=seed))


def prune() -> None:
    data = choose_data("credit")
    problem = data.problem
    metric = plain_metric(data.problem)
    cost = controls.parameter(problem, "tree", "cost_complexity", 0.001, main=True)
    settings = choose_settings(problem, min_n=10, impurity=None)
    folds = controls.slider("folds", range(2, 21), 10)
    seed = controls.seed()
    costs = list(MODELS["tree"].parameter("cost_complexity").notches(problem))
    grid: dict[str, Any] = {"cost_complexity": costs, **{name: [value] for name, value in settings.items()}}
    tuning = heavy(mlcore.tune, problem, "tree", grid, folds, metric, seed=seed)
    fitted, train = cached(numbers.prunings, problem, costs, settings, seed)
    means, errors = tuning.summary
    series = {"train": train, "cv": means}
    counts = fitted.path.leaf_counts
    picks = {"best": tuning.best, "one_se": tuning.one_se}
    left, right = st.columns(2)

    @live()
    def show(cost: float) -> None:
        index = costs.index(cost)
        with left:
            marks = {plain(f"mark.{name}"): (pick["cost_complexity"], pick.mean) for name, pick in picks.items()}
            titles = plain("parameter.cost_complexity"), plain(f"metric.{metric}")
            draw_curves("cv", costs, series, titles, present=cost, errors={"cv": errors}, marks=marks, log=True)
        with right:
            draw_tree(problem, nodes.nodes_of(fitted, index))
        name = t(f"metric.{metric}")
        scores = {f"{t(f'role.{role}')} · {name}": values[index] for role, values in series.items()}
        page.figures({t("leaves"): number(counts[index])} | scores)

    index = costs.index(cost)
    sizes = {name: counts[pick.row] for name, pick in picks.items()}
    scores = {"metric": t(f"metric.{metric}"), "score": means[index], "train": train[index]}
    page.reading(t("reading.prune", cost=cost, leaves=counts[index], top=tuning.best.mean, **scores, **sizes))
    page.facts(limit=tuning.best.mean - tuning.best.std_err)
    is_close = abs(means[index] - tuning.best.mean) <= tuning.best.std_err
    challenge.check("prune", data.name == "credit" and counts[index] <= 8 and is_close, by=["cost_complexity"])
    page.code(Setup(problem, "tree", settings | {"cost_complexity": cost}, tuning.splits, [metric], grid, seed))


def beyond() -> None:
    data = choose_data("cars", ["regression"], most_rows=400)
    problem = choose_columns(data, 1)
    scale = controls.choice("scale", extrapolation.SCALES)
    column = problem.predictors[0]
    splits = cached(extrapolation.lowest, problem)
    parts = splits[controls.slider("train_share", list(splits), 0.6, main=True, spec=".0%")]
    rescaled = cached(extrapolation.on_scale, problem, scale)
    axis = "shifted" if scale == "log" and problem.cells.numbers.min() <= 0 else scale
    left, right = st.columns(2)

    @live()
    def show(share: float) -> None:
        parts = splits[share]
        own, other = (cached(extrapolation.tree_and_line, each, parts) for each in (problem, rescaled))
        with left:
            draw_extrapolation("own", own, parts, column)
        with right:
            draw_extrapolation("other", other, parts, plain(f"scale.{axis}", column=column))

    own, other = (cached(extrapolation.tree_and_line, each, parts) for each in (problem, rescaled))
    page.reading(
        t("reading.beyond", edge=own.edge, flat=own.curves["tree"][-1], **own.errors),
        t("reading.scale", own=own.leaf_sizes, other=other.leaf_sizes, linear=other.errors["linear"]),
    )
    page.facts(edge=own.edge, flat=own.curves["tree"][-1])
    page.code(Setup(problem, "tree", extrapolation.TREE, [parts], ["rmse"]))


def has_categories(name: str) -> bool:
    return name in ("king_county", UPLOAD) or SAMPLES[name].has_categories


def levels() -> None:
    data = choose_data("king_county", two_classes=True, only=has_categories, most_rows=5000)
    problem, known = data.problem, data.problem.schema.levels
    options = ["zipcode"] if data.name == "king_county" else sorted(known, key=lambda name: -len(known[name]))
    if not options:
        page.stop(t("no_categories"))
    found = cached(split_gain.split_levels, problem, controls.choice("category", options, names=str))
    means = found.means
    gains = found.in_order
    count = len(found.means)
    sent = controls.slider("levels_left", range(1, count), count // 4, main=True)
    left, right = st.columns(2)

    @live()
    def show(sent: int) -> None:
        with left:
            title = plain(
                "share_of" if problem.classes else "mean_of", label=str(problem.positive), target=problem.target
            )
            draw_bars("levels", means.index, means.to_numpy(), title, marked=np.arange(count) < sent)
        with right:
            series = {plain("way.grouped"): gains, plain("way.alone"): np.full(count - 1, found.alone.max())}
            titles = plain("control.levels_left"), plain("percent_gain")
            marks = {plain("mark.best"): (int(gains.argmax()) + 1, gains.max())}
            draw_curves(
                "gains",
                range(1, count),
                series,
                titles,
                present=sent,
                marks=marks,
                y_domain=(0, 1.2 * gains.max() or 1),
            )

    page.reading(
        t("reading.levels", sent=sent, gain=gains[sent - 1], best=gains.max(), alone=found.alone.max()),
        t("reading.groupings", count=count, groupings=2 ** (count - 1) - 1, cuts=count - 1),
        t("reading.commonest", count=count, levels=found.levels) if found.levels > count else "",
    )
    page.code(exact.levels_script(found, sent), split_gain.split_levels)


page.start("decision_trees")
screens = {
    "grow": grow,
    "loans": ten_loans,
    "split": split,
    "follow": follow,
    "prune": prune,
    "beyond": beyond,
    "levels": levels,
}
screens[page.views(*screens)]()
