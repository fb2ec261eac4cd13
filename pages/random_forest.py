"""Many trees, each on its own draw of rows and columns, and their average."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlcore.splits import Split, holdout
from mlcore.teaching import bagging
from mlui.charts.bars import draw_bars
from mlui.charts.canvas import span
from mlui.charts.curves import draw_curves
from mlui.charts.fit import draw_fit
from mlui.charts.hiding import shows
from mlui.charts.live import live
from mlui.frame import challenge, columns, controls, page
from mlui.frame.data_choice import Data, choose_columns, choose_data
from mlui.frame.samples import SAMPLES
from mlui.lessons.random_forest import numbers
from mlui.lessons.random_forest.charts import FAINT_TREES, draw_average, draw_bag
from mlui.lessons.random_forest.importance import Importance, importance, with_copies
from mlui.lessons.random_forest.voting import draw_ballots
from mlui.lessons.shared.figures import show_scores
from mlui.lessons.shared.new_rows import NEW_ROWS, with_new_rows
from mlui.lessons.shared.scores import plain_metric
from mlui.server.cache import cached, heavy
from mlui.text import number, plain, t

FEW_TREES, MANY_TREES = 100, 200
MOST_COPIES = 3
MOST_BARS = 20
JUDGES = range(1, 52, 2)


def prepare(problem: Problem, trees: int) -> tuple[dict[str, Any], Split, int]:
    """What every screen shares: the settings, the training and validation rows, and the seed."""
    settings = {"trees": trees, "min_n": controls.parameter(problem, "forest", "min_n")}
    seed = controls.seed()
    return settings, cached(holdout, problem, seed=seed), seed


def metric_of(problem: Problem) -> str:
    return t(f"metric.{plain_metric(problem)}")


def choose_forest(data: Data, key: str, default: int) -> tuple[int, numbers.DrawnForest, Split, Setup]:
    """A forest small enough to draw, and the place among its trees at which the slider `key` stands."""
    problem = choose_columns(data, 2 if data.problem.classes else 1)
    count = controls.slider(key, range(1, FEW_TREES + 1), default, main=True)
    settings, split, seed = prepare(problem, FEW_TREES)
    scored, scored_split = cached(with_new_rows, problem, split, data.name, data.noise, seed)
    setup = Setup(scored, "forest", settings, [scored_split], [plain_metric(problem)], seed=seed)
    return count, heavy(numbers.drawn_forest, scored, settings, scored_split, seed, problem), split, setup


def vote() -> None:
    judges = controls.slider("judges", JUDGES, 3, main=True)
    alike = controls.slider("alike", evenly(0, 1, 0.1), 0.0, main=True, spec=".0%")
    skill = controls.slider("skill", evenly(0.3, 0.9, 0.05), 0.7, spec=".0%")
    left, right = st.columns(2)

    @live()
    def show(judges: int, alike: float) -> None:
        chances = 100 * bagging.majority_is_right(np.array(JUDGES), skill, alike)
        series = {plain("vote.majority"): chances, plain("vote.one"): np.full(len(JUDGES), 100 * skill)}
        titles = plain("control.judges"), plain("vote.percent")
        with left:
            draw_curves("majority_vote", JUDGES, series, titles, present=judges, y_domain=(0, 105))
        page.figures({t("vote.right"): number(chances[JUDGES.index(judges)] / 100, ".1%")})

    with right:
        draw_ballots()
    chance = bagging.majority_is_right(np.array(judges), skill, alike)
    page.reading(t("reading.vote", judges=judges, skill=skill, chance=float(chance)))
    page.code(bagging.majority_is_right)


def average() -> None:
    data = choose_data("curve", rows=100, most_rows=400)
    trees, forest, split, setup = choose_forest(data, "trees", 10)
    growth = forest.growth
    metric = plain_metric(setup.problem)
    series = {"validation": growth.validation}
    if data.name == "curve":  # the only table whose noise is all that a model of one column cannot know
        series["floor"] = np.full(FEW_TREES, data.noise)
    left, right = st.columns(2)

    @live()
    def show(trees: int) -> None:
        with left:
            draw_fit("single", forest.canvas, forest.on_grid[trees - 1], split)
        with right:
            draw_average(forest, trees, split)
        show_scores(metric, **{role: values[trees - 1] for role, values in series.items()})
        titles = plain("parameter.trees"), plain(f"metric.{metric}")
        draw_curves("by_trees", range(1, FEW_TREES + 1), series, titles, present=trees)

    scores = {"score": growth.validation[trees - 1], "alone": growth.alone[trees - 1], "typical": growth.alone.mean()}
    page.reading(
        t("reading.average", trees=trees, metric=metric_of(setup.problem), **scores),
        t("reading.faint", count=FAINT_TREES) if trees > FAINT_TREES and not setup.problem.classes else "",
        t("reading.new_rows", rows=NEW_ROWS) if data.simulation else "",
    )
    page.facts(typical=growth.alone.mean(), whole=growth.validation[-1])
    page.code(replace(setup, settings=setup.settings | {"trees": trees}))


def bag() -> None:
    data = choose_data("curve", rows=100, most_rows=400)
    tree, forest, split, setup = choose_forest(data, "tree", 1)
    rows = len(split.train)
    left, right = st.columns([3, 2])

    @live()
    def show(tree: int) -> None:
        counts = forest.draw_counts(tree - 1)
        with left:
            draw_bag(forest, tree - 1, split)
        with right:
            names = [plain(f"drawn.{times}") for times in range(5)]
            draw_bars("counts", names, counts, plain("rows"), domain=(0, rows * 0.6), marked=np.arange(5) == 0)

    counts = forest.draw_counts(tree - 1)
    shares = {"share": counts[0] / rows, "overall": (forest.drawn == 0).mean()}
    scores = {"oob": forest.growth.oob[-1], "validation": forest.growth.validation[-1]}
    page.reading(
        t("reading.bag", tree=tree, rows=rows, out=counts[0], trees=FEW_TREES, **shares),
        t("reading.whole", metric=metric_of(setup.problem), **scores),
        t("reading.new_rows", rows=NEW_ROWS) if data.simulation else "",
    )
    page.code(bagging.running_mean, bagging.out_of_bag_scores, setup)


def size() -> None:
    problem = choose_data("auto").problem
    trees = controls.parameter(problem, "forest", "trees", 20, main=True)
    mtry = controls.parameter(problem, "forest", "mtry")
    settings, split, seed = prepare(problem, MANY_TREES)
    growth = heavy(numbers.growth, problem, settings | {"mtry": mtry}, split, seed)
    metric = plain_metric(problem)
    series = {"train": growth.train, "validation": growth.validation, "oob": growth.oob}

    @live()
    def show(trees: int) -> None:
        draw_curves(
            "size",
            range(1, MANY_TREES + 1),
            series,
            (plain("parameter.trees"), plain(f"metric.{metric}")),
            present=trees,
        )
        show_scores(metric, **{role: values[trees - 1] for role, values in series.items()})

    scores = {role: values[trees - 1] for role, values in series.items()}
    page.reading(
        t("reading.size", trees=trees, metric=metric_of(problem), **scores),
        t("no_oob") if np.isnan(scores["oob"]) else "",
        t("reading.level", trees=MANY_TREES, validation=growth.validation[-1], typical=growth.alone.mean()),
    )
    page.code(Setup(problem, "forest", settings | {"trees": trees, "mtry": mtry}, [split], [metric], seed=seed))


def offers_a_choice(name: str) -> bool:
    """For `only`: mtry needs two columns. A visitor's own table is told so."""
    return name not in SAMPLES or len(SAMPLES[name].problem.terms) > 1


def variety() -> None:
    data = choose_data("hitters", only=offers_a_choice, most_rows=1000)
    problem = data.problem
    metric = plain_metric(data.problem)
    notches = numbers.mtry_notches(data.problem)
    if len(notches) < 2:
        page.stop(t("one_column"))
    mtry = controls.parameter(problem, "forest", "mtry", notches[-1], main=True, notches=notches)
    settings, split, seed = prepare(problem, MANY_TREES)
    table = heavy(numbers.by_mtry, problem, notches, settings, split, seed)
    title = plain("parameter.forest.mtry")
    here, everything = table.loc[mtry], table.iloc[-1]
    left, right = st.columns(2)

    @live()
    def show(mtry: int) -> None:
        with left:
            shown = [name for name in ("forest", "tree") if shows(f"series.{name}")]
            series = {plain(f"series.{name}"): table[name].to_numpy() for name in shown}
            marks = {plain("bagging"): (notches[-1], everything["forest"])}
            draw_curves(
                "mtry",
                notches,
                series,
                (title, plain(f"metric.{metric}")),
                present=mtry,
                marks=marks,
                log=True,
                ticks=notches,
            )
        with right:
            if table["correlation"].notna().any():
                series = {plain("series.correlation"): table["correlation"].to_numpy()}
                draw_curves(
                    "alike", notches, series, (title, plain("correlation")), present=mtry, log=True, ticks=notches
                )
        show_scores(metric, oob=table["forest"][mtry])

    page.reading(
        t(
            "reading.mtry",
            mtry=mtry,
            columns=notches[-1],
            metric=metric_of(problem),
            bagging=everything["forest"],
            **here,
        ),
        t("reading.alike" if here.notna().all() else "reading.no_correlation", **here),
    )
    page.facts(bagging=everything["forest"], least=table["forest"].min(), best=table["forest"].idxmin())
    challenge.check("variety", data.name == "hitters" and here["forest"] < everything["forest"], by=["mtry"])
    page.code(Setup(problem, "forest", settings | {"mtry": mtry}, [split], [metric], seed=seed))


def importances() -> None:
    data = choose_data("credit")
    copies = controls.slider("copies", range(MOST_COPIES + 1), 0, main=True)
    column = controls.choice("copied", data.problem.predictors, names=str)
    noise_columns = int(controls.toggle("noise_columns", True))
    settings, split, seed = prepare(data.problem, FEW_TREES)
    problem = cached(columns.with_noise, data.problem, noise_columns, seed)

    def measure(copies: int) -> Importance:
        copied = cached(with_copies, problem, column, copies) if copies else problem
        return heavy(importance, copied, settings, split, seed)

    without, now = measure(0), measure(copies)
    before = without.table
    own = len(data.problem.predictors)
    noise = problem.predictors[own:]
    metric = t(f"metric.{now.metric}")
    kept = {*before.index[:MOST_BARS], column, *noise}
    places = st.columns(2)

    @live()
    def show(copies: int) -> None:
        found = measure(copies)
        twins = found.problem.predictors[own + noise_columns :]
        names = [name for name in before.index if name in kept]
        after_column = names.index(column) + 1
        names[after_column:after_column] = twins  # the copies stand beside their original
        for place, kind in zip(places, ("impurity", "permutation"), strict=True):
            with place:
                domain = span(without.room(kind), found.table[kind])
                title = plain(f"unit.{kind}", metric=metric)
                heights = found.table.loc[names, kind].to_numpy()
                draw_bars(kind, names, heights, title, domain=domain, marked=np.isin(names, noise + twins))

    st.caption(t("bar_colours"))
    if len(kept) < len(before):
        st.caption(t("some_bars", shown=len(kept), columns=len(before)))
    has_splits = now.table["impurity"].any()
    values = now.table.loc[column]
    earlier = {"was": before.loc[column, "impurity"], "had": before.loc[column, "permutation"]}
    page.reading(
        "" if has_splits else t("reading.no_splits"),
        *(t("reading.noise", count=len(now.table) - 1, **now.above(name)) for name in noise if has_splits),
        t("reading.copies", copies=copies, column=column, **earlier, **values) if copies else "",
        t("reading.validation", metric=metric, score=now.validation),
    )
    for name in noise:
        page.facts(**now.above(name).add_prefix("above_"))
    is_buried = any(values["impurity"] < now.table.loc[name, "impurity"] for name in noise)
    challenge.check("bury", data.name == "credit" and column == "Seniority" and is_buried, by=["copies"])
    page.code(Setup(now.problem, "forest", settings, [split], [now.metric], seed=seed))


page.start("random_forest")
screens = {"average": average, "vote": vote, "bag": bag, "size": size, "mtry": variety, "importance": importances}
screens[page.views(*screens)]()
