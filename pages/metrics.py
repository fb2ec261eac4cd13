"""Each metric sees some errors and is blind to others."""

import numpy as np
import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore import metrics
from mlcore.comparison.thresholds import Thresholds
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.setup import Setup
from mlui.charts.canvas import span
from mlui.charts.classification import draw_confusion, draw_precision_recall, draw_roc
from mlui.charts.curves import draw_curves
from mlui.charts.hiding import shows
from mlui.charts.live import live
from mlui.frame import challenge, controls, page
from mlui.frame.data_choice import choose_data
from mlui.frame.number_input import number_box
from mlui.frame.samples import SAMPLES
from mlui.lessons.metrics import exact, numbers
from mlui.lessons.metrics.charts import HEIGHT, draw_rates, draw_residuals, draw_scores, draw_squares
from mlui.lessons.metrics.numbers import HeldOut
from mlui.server import upload
from mlui.server.cache import cached, heavy
from mlui.text import Event, number, plain, t

MODELS = ("linear", "knn", "tree")
STEPS, FINE_STEPS = evenly(0, 1, 0.025), evenly(0, 1, 0.01)
SHIFTS, OUTLIERS = evenly(-1.5, 1.5, 0.1), evenly(0, 6, 0.5)
COSTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
WEIGHTS = (0.05, 0.1, 0.2, 0.35, 0.6, 1.0, 1.7, 3.0, 5.0, 10.0, 20.0)
COURSE_MATRIX = {"tp": 100, "fn": 25, "fp": 75, "tn": 800}


def show_figures(scores: dict[str, float], spec: str = "") -> None:
    page.figures({t(f"metric.{name}"): number(value, spec) for name, value in scores.items()})


def small_print(*sentences: str) -> None:
    if any(sentences) and shows("notes"):
        st.caption(" ".join(sentences))


def about_probabilities(held: HeldOut, ranking: dict[str, float]) -> str:
    scores = t("reading.ranking", **ranking)
    return f"{scores} {t('reading.penalised', **held.settings)}" if held.settings else scores


def undefined(scores: dict[str, float]) -> list[str]:
    """A sentence for each score that has no value."""
    return [t(f"undefined.{name}") for name, value in scores.items() if np.isnan(value)]


def number_metrics() -> None:
    problem = choose_data("advertising", ["regression"], rows=100, most_rows=400).problem
    shift = controls.slider("bias", SHIFTS, 0.3, main=True)
    jitter = controls.slider("jitter", evenly(0, 1.5, 0.1), 0)
    outlier = controls.slider("outlier", OUTLIERS, 0)
    has_zero = controls.toggle("zero")
    seed = controls.seed()
    held = cached(numbers.predict_held_out, problem, "linear", seed)
    y = numbers.with_a_zero(held.y) if has_zero else held.y
    before = numbers.regression_scores(held.y, held.outputs)
    lowest = numbers.spoil(held, SHIFTS[0], jitter, 0, seed)
    widest = OUTLIERS[-1] if outlier else 0  # so that the axes hold still while an outlier grows
    highest = numbers.spoil(held, SHIFTS[-1], jitter, widest, seed)
    domain = span(y, lowest, highest, margin=0.02)
    left, right = st.columns([3, 2])

    @live()
    def show(shift: float) -> None:
        predicted = numbers.spoil(held, shift, jitter, outlier, seed)
        with left:
            draw_residuals(y, predicted, problem.target, domain)
        with right:
            draw_squares(*numbers.sums_of_squares(y, predicted))
        show_figures(numbers.regression_scores(y, predicted))

    scores = numbers.regression_scores(y, numbers.spoil(held, shift, jitter, outlier, seed))
    spoilt = [name for name, amount in {"bias": shift, "jitter": jitter, "outlier": outlier}.items() if amount]
    unspoilt = t("reading.numbers", rows=len(y), **before)
    page.reading(
        *([t(f"reading.{name}") for name in spoilt] or [unspoilt]), t("reading.below_zero") if scores["r2"] < 0 else ""
    )
    small_print(unspoilt if spoilt else "", *undefined(scores))
    page.facts(**scores)
    challenge.check("blind", scores["r2"] < 0 and scores["rsq"] > 0.8, by=["bias"])
    page.code(
        metrics.mse,
        metrics.mae,
        metrics.mape,
        metrics.r2,
        metrics.rsq,
        exact.numbers_script(held, seed, shift=shift, noise=jitter, outlier=outlier, make_zero=int(has_zero)),
        Setup(problem, "linear", {}, [held.split], list(scores)),
    )


def two_classes() -> tuple[Problem, str, HeldOut, Thresholds, list[str]]:
    """The problem, the model, its held-out scores at every threshold, and the labels with the negative first."""
    whole = choose_data("credit", ["classification"], two_classes=True, rows=1000, most_rows=10_000).problem
    share = controls.slider("positive_share", (0.05, 0.1, 0.25, 0.5, 1.0), 1.0, spec=".0%")
    model = controls.model(MODELS)
    problem = cached(numbers.with_fewer_positives, whole, share, controls.seed())
    positive = whole.positive_index
    held = heavy(numbers.predict_held_out, problem, model, controls.seed())
    labels = [str(problem.classes[index]) for index in (1 - positive, positive)]
    return problem, model, held, cached(numbers.thresholds, held, positive), labels


def threshold() -> None:
    problem, model, held, table, labels = two_classes()
    value = controls.slider("threshold", STEPS, 0.5, main=True)
    curve = controls.choice("curve", ("roc", "pr"))
    counts = table.at(value)
    ranking = cached(numbers.ranking_scores, held)
    scores = numbers.count_scores(counts)
    title = plain("axis.probability_of", event=Event(problem.target, labels[1]))
    shares = numbers.score_shares(table, STEPS)
    left, middle, right = st.columns([4, 3, 3])

    @live()
    def show(value: float) -> None:
        counts = table.at(value)
        with left:
            draw_scores(shares, STEPS, value, labels, title)
        with middle:
            draw_confusion(counts, labels, height=HEIGHT)
        with right:
            draw_curve = draw_roc if curve == "roc" else draw_precision_recall
            draw_curve(table, value, height=HEIGHT)
        show_figures(numbers.count_scores(counts), ".3f")

    page.reading(
        t(
            "reading.threshold",
            threshold=value,
            label=labels[1],
            caught=counts[1, 1],
            missed=counts[1, 0],
            alarms=counts[0, 1],
        ),
        t("reading.majority", majority=numbers.majority_accuracy(counts)),
    )
    small_print(about_probabilities(held, ranking), *undefined(scores))
    page.facts(**ranking)
    challenge.check("find_most", scores["recall"] >= 0.8 and scores["precision"] > 0.45, by=["threshold"])
    script = exact.two_class_script("threshold", held, problem.positive_index, threshold=value)
    page.code(Thresholds, script, Setup(problem, model, held.settings, [held.split], list(ranking)))


def costs() -> None:
    problem, model, held, table, labels = two_classes()
    miss = controls.slider("miss", COSTS, 5, main=True)
    alarm = controls.slider("alarm", COSTS, 1, main=True)
    value = controls.slider("threshold", FINE_STEPS, 0.5, main=True)
    priced = cached(numbers.error_costs, table, FINE_STEPS, alarm, miss)
    cost = priced.costs[FINE_STEPS.index(value)]
    left, right = st.columns([3, 2])

    @live()
    def show(miss: int, alarm: int, value: float) -> None:
        priced = cached(numbers.error_costs, table, FINE_STEPS, alarm, miss)
        with left:
            draw_curves(
                "costs",
                FINE_STEPS,
                {"model": priced.relative(priced.costs), "baseline": np.ones(len(FINE_STEPS))},
                (plain("axis.threshold"), plain("relative_cost")),
                present=value,
                marks={plain("cheapest"): (priced.cheapest, priced.relative(priced.least))} if priced.pays else None,
                y_domain=(0, 2),
            )
        with right:
            draw_confusion(table.at(value), labels)

    page.reading(
        t("reading.cost", threshold=value, cost=cost, without=priced.without_model),
        t("reading.cheapest", cheapest=priced.cheapest, least=priced.least, theory=priced.in_theory)
        if priced.pays
        else t("reading.no_gain"),
    )
    ranking = cached(numbers.ranking_scores, held)
    small_print(about_probabilities(held, ranking))
    is_thrifty = miss >= 5 * alarm and priced.pays and cost <= 1.05 * priced.least
    challenge.check("thrifty", is_thrifty, by=["threshold"], free=["miss", "alarm"])
    settings = {"threshold": value, "miss_cost": miss, "alarm_cost": alarm}
    script = exact.two_class_script("costs", held, problem.positive_index, **settings)
    page.code(
        Thresholds.costs, Thresholds.cheapest, script, Setup(problem, model, held.settings, [held.split], list(ranking))
    )


def has_many_classes(name: str) -> bool:
    own = upload.problem()
    return SAMPLES[name].classes > 2 if name in SAMPLES else own is not None and len(own.classes) > 2


def many_classes() -> None:
    problem = choose_data("trousers", ["classification"], only=has_many_classes, rows=400).problem
    weight = controls.slider("weight", WEIGHTS, 1.0, main=True)
    labels = list(map(str, problem.classes))
    favoured = labels.index(controls.choice("class", labels, labels[1], names=str))
    model = controls.model(MODELS)
    held = heavy(numbers.predict_held_out, problem, model, controls.seed())
    counts = numbers.favouring(held, favoured, weight)
    ranking = cached(numbers.ranking_scores, held)
    left, right = st.columns(2)

    @live()
    def show(weight: float) -> None:
        counts = numbers.favouring(held, favoured, weight)
        with left:
            draw_confusion(counts, labels, height=HEIGHT)
        with right:
            rates = {
                plain("metric.precision"): metrics.precision(counts),
                plain("metric.recall"): metrics.recall(counts),
            }
            draw_rates("classes", rates, labels)
        show_figures(numbers.count_scores(counts), ".3f")

    page.reading(
        t(
            "reading.class",
            label=labels[favoured],
            hits=counts[favoured, favoured],
            rows=counts[favoured].sum(),
            calls=counts[:, favoured].sum(),
        ),
        t("reading.majority", majority=numbers.majority_accuracy(counts)),
    )
    gaps = t("undefined.some_class") if np.isnan([metrics.precision(counts), metrics.recall(counts)]).any() else ""
    small_print(about_probabilities(held, ranking), gaps)
    script = exact.classes_script(held, favoured, weight)
    page.code(numbers.favouring, script, Setup(problem, model, held.settings, [held.split], list(ranking)))


def typed_matrix() -> None:
    where = controls.slot(main=True)
    typed = {name: number_box(name, default, 0, 10**9, where=where) for name, default in COURSE_MATRIX.items()}
    counts = np.array([[typed["tn"], typed["fp"]], [typed["fn"], typed["tp"]]])
    if not counts.any():
        page.stop(t("undefined.all"))
    scores = numbers.count_scores(counts)
    majority = numbers.majority_accuracy(counts)
    names = [plain("majority"), *(plain(f"metric.{name}") for name in scores)]
    left, right = st.columns(2)
    with left:
        draw_confusion(counts, [plain("negative"), plain("positive")], height=HEIGHT)
    with right:
        draw_rates("rates", {"all": np.array([majority, *scores.values()])}, names, -1 if scores["kappa"] < 0 else 0)
    page.reading(
        t("reading.matrix", rows=counts.sum(), accuracy=scores["accuracy"]),
        t("reading.majority", majority=majority),
        *(undefined(scores) or [t("reading.matrix.rates", **scores)]),
    )
    page.code(metrics.margins, *(metrics.METRICS[name].function for name in scores))


page.start("metrics")
views = {
    "numbers": number_metrics,
    "threshold": threshold,
    "costs": costs,
    "classes": many_classes,
    "matrix": typed_matrix,
}
views[page.views(*views)]()
