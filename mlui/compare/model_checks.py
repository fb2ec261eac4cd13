"""The comparison page's views of the chosen model on the test rows. Each draws, and gives back its reading."""

import math

import streamlit as st

from mlcore.comparison import diagnostics
from mlcore.comparison.assessment import Assessment
from mlcore.metrics import confusion
from mlcore.problem import Problem
from mlui.charts.bars import draw_bars
from mlui.charts.classification import draw_confusion, draw_precision_recall, draw_roc
from mlui.charts.residuals import draw_residuals
from mlui.compare.charts import draw_agreement, draw_costs, draw_dependence
from mlui.compare.chosen_model import Threshold, choose_threshold
from mlui.frame import controls, page
from mlui.frame.number_input import number_box
from mlui.server.cache import cached, heavy
from mlui.text import Event, number, plain, t

FEWEST_ROWS = 4
MOST_POINTS = 1500
MOST_BARS = 20
HIGHEST_COST = 1e9


def show(view: str, test: Assessment) -> None:
    if len(test.y) < FEWEST_ROWS:
        page.stop(t("too_few_tested", rows=len(test.y)))
    top = st.container()  # on a phone, the charts would push their meaning screens down
    sentences = {"errors": errors, "calibration": calibration, "drivers": drivers}[view](test)
    with top:
        page.reading(*sentences)


def choose_class(problem: Problem) -> tuple[int, str]:
    """The position and the name of the class in view: the positive one of two, or else the visitor's choice."""
    labels = [str(label) for label in problem.classes]
    if len(labels) == 2:
        return problem.positive_index, labels[problem.positive_index]
    label = controls.choice("class", labels, names=str, main=True)
    return labels.index(label), label


def errors(test: Assessment) -> list[str]:
    classes = len(test.plan.problem.classes)
    if not classes:
        sentences = residuals(test)
    elif classes == 2:
        sentences = costs(test)
    else:
        sentences = confusions(test)
    metric = t(f"metric.{test.plan.metric}")
    score = number(test.score) + ("" if math.isnan(test.score_margin) else f" ± {number(test.score_margin)}")
    page.figures({t("figure.test", metric=metric): score, t("figure.baseline", metric=metric): test.baseline})
    return sentences


def residuals(test: Assessment) -> list[str]:
    table, target = cached(diagnostics.residuals, test), test.plan.problem.target
    shown = table.head(MOST_POINTS)
    left, right = st.columns(2)
    with left:
        draw_agreement("observed", shown, (plain("predicted", target=target), plain("observed", target=target)))
    with right:
        draw_residuals(shown["predicted"].to_numpy(), shown["residual"].to_numpy())
    half, most = table["residual"].abs().quantile([0.5, 0.9])
    return [
        t("reading.residuals", rows=len(table), half=half, most=most, bias=table["residual"].mean()),
        t("reading.some_points", shown=len(shown)) if len(shown) < len(table) else "",
    ]


def costs(test: Assessment) -> list[str]:
    problem, main = test.plan.problem, controls.slot(main=True)
    alarm, miss = (number_box(name, 1.0, 0, HIGHEST_COST, step=1.0, where=main) for name in ("alarm", "miss"))
    if not alarm + miss:
        page.stop(t("no_costs"))
    position, label = choose_class(problem)
    on_folds = heavy(diagnostics.thresholds_on_folds, test.plan, test.model, test.settings)
    on_test = cached(diagnostics.thresholds_on_test, test, position)
    decision = diagnostics.decide(on_folds, on_test, alarm, miss)
    threshold = decision.threshold
    left, middle, right = st.columns(3)
    choose_threshold(problem, Threshold(min(threshold, 1.0), (alarm, miss), test.model, dict(test.settings)))
    with left:
        draw_costs(on_folds, alarm, miss, threshold)
    with middle:
        draw_confusion(on_test.at(threshold), [str(problem.classes[1 - position]), label])
    with right:
        if 0 < on_test.prevalence < 1:
            draw_roc(on_test, threshold)
    if math.isinf(threshold):
        rule = "never"
    elif threshold:
        rule = "threshold"
    else:
        rule = "always"
    return [
        t(f"reading.{rule}", label=label, threshold=threshold),
        t("reading.cost", cost=decision.cost, half=decision.cost_at_half, blanket=decision.cost_without_model),
    ]


def confusions(test: Assessment) -> list[str]:
    problem = test.plan.problem
    labels = [str(label) for label in problem.classes]
    position, label = choose_class(problem)
    counts = confusion(test.y, test.outputs.argmax(-1), len(labels))
    on_test = cached(diagnostics.thresholds_on_test, test, position)
    left, right = st.columns(2)
    with left:
        draw_confusion(counts, labels)
    with right:
        if 0 < on_test.prevalence < 1:
            draw_roc(on_test, None)
            st.caption(t("one_against_rest", label=label))
    hits, observed = counts[position, position], counts[position].sum()
    return [
        t("reading.confusion", right=counts.trace(), rows=counts.sum()),
        t("reading.class", label=label, hits=hits, rows=observed) if observed else t("reading.absent", label=label),
    ]


def calibration(test: Assessment) -> list[str]:
    problem = test.plan.problem
    if problem.classes:
        position, label = choose_class(problem)
        titles = plain("axis.probability_of", event=Event(problem.target, label)), plain("axis.share")
    else:
        position, titles = 0, (plain("predicted", target=problem.target), plain("observed", target=problem.target))
    bins = cached(diagnostics.calibration, test, position)
    on_test = cached(diagnostics.thresholds_on_test, test, position) if problem.classes else None
    left, right = st.columns(2) if on_test and on_test.prevalence else (st.container(), None)
    with left:
        draw_agreement("calibration", bins, titles)
    if right and on_test:
        with right:
            draw_precision_recall(on_test, None)
    top = bins.iloc[-1]
    return [
        t(f"reading.top.{problem.task}", rows=int(top["rows"]), predicted=top["predicted"], observed=top["observed"]),
        t("reading.off" if bins["off"].any() else "reading.calibrated", off=int(bins["off"].sum()), bins=len(bins)),
    ]


def drivers(test: Assessment) -> list[str]:
    problem, metric = test.plan.problem, test.plan.metric
    table = heavy(diagnostics.importance, test)
    names, gains = table["predictor"].tolist(), table["mean"].to_numpy()
    predictor = controls.choice("column", names, names=str, main=True)
    position, title = None, plain("predicted", target=problem.target)
    if problem.classes:
        position, label = choose_class(problem)
        title = plain("axis.probability_of", event=Event(problem.target, label))
    left, right = st.columns(2)
    with left:
        shown, unit = names[:MOST_BARS], plain("axis.worsening", metric=plain(f"metric.{metric}"))
        draw_bars("importance", shown, gains[:MOST_BARS], unit, marked=[name == predictor for name in shown])
        if len(shown) < len(names):
            st.caption(t("some_bars", shown=len(shown), total=len(names)))
    dependence = heavy(diagnostics.dependence, test, predictor)
    with right:
        draw_dependence(dependence, position, title)
    mean = dependence.mean if position is None else dependence.mean[:, position]
    first = table.iloc[0]
    error = {"gain": first["mean"], "error": first["std_err"], "metric": t(f"metric.{metric}")}
    return [
        t("reading.importance", column=names[0], **error) if gains[0] > 0 else t("reading.no_importance"),
        t("reading.dependence", column=predictor, low=mean.min(), high=mean.max()),
        "" if test.beats_baseline else t("reading.unproven"),
    ]
