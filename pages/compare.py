"""Which model predicts this table best, and can it be trusted?"""

from typing import Any

import pandas as pd
import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.comparison import grids
from mlcore.comparison.assessment import Assessment, assess
from mlcore.comparison.ranking import try_grid
from mlcore.comparison.recent_past import recent_past
from mlcore.comparison.validation import FAIR_METRICS, FOLDS, ValidationPlan, make_plan
from mlcore.models import MODELS
from mlcore.parameters import Settings
from mlcore.setup import Setup
from mlui import text
from mlui.charts.bars import draw_estimates
from mlui.charts.curves import draw_curves
from mlui.compare import chosen_model, model_checks, runner
from mlui.compare.charts import draw_ranking
from mlui.frame import controls, course, page
from mlui.frame.data_choice import Data, choose_data
from mlui.server.cache import cached, heavy
from mlui.text import plain, t


def parameter_name(model: str, name: str) -> str:
    return plain(controls.parameter_key(model, name))


def value_name(name: str, value: Any) -> str:
    key = f"control.{name}.{controls.encode(value)}"
    if text.has(key):
        return t(key)
    return t("automatic") if value is None else text.number(value)


def choose_model(plan: ValidationPlan, ranking: pd.DataFrame) -> tuple[str, Settings]:
    """The winner and its tuned settings, unless the visitor says otherwise."""
    tuned = dict(zip(ranking["model"], ranking["settings"], strict=True))
    model = controls.model([name for name in MODELS if name in tuned], ranking["model"][0])
    settings = dict(tuned[model])
    for name in grids.adjustable(plan, model):
        notches = cached(grids.notches, plan, model, name)
        settings[name] = controls.parameter(
            plan.problem, model, name, settings[name], notches=notches, prefix=f"{model}_"
        )
    chosen_model.choose(plan.problem, model, settings)
    return model, settings


def link_onwards(data: Data, plan: ValidationPlan, words: str, **more: str) -> None:
    """To the what-if page, on the same table."""
    same = {"rows": len(data.problem), "noise": data.noise, "seed": plan.seed} if data.simulation else {}
    query = {key: controls.encode(value) for key, value in {"data": data.name, **same, **more}.items()}
    st.page_link(course.script("what_if"), label=f"**{words}**", icon=":material/arrow_forward:", query_params=query)


def show_ranking(test: Assessment, ranking: pd.DataFrame, notes: list[str], data: Data) -> None:
    plan, best = test.plan, ranking.iloc[0]
    rivals = [t(f"model.{name}") for name in ranking["model"][1:][ranking["tied"][1:]]]
    verdict, evidence = runner.worded(test.verdict).split(". ", 1)
    recent = cached(recent_past, plan)
    page.reading(
        t("reading.tied" if rivals else "reading.ahead", model=t(f"model.{best['model']}"), rivals=rivals),
        f"**{verdict}.** {evidence}",
        runner.worded(recent.verdict(test)) if recent else "",
        "" if (test.model, test.settings) == (best["model"], best["settings"]) else t("reading.own_choice"),
    )
    draw_ranking(ranking, plan.metric, recent)
    if notes:
        asterisk = "\\* " if ranking["screened"].any() else ""
        st.caption(asterisk + " ".join(notes))
    link_onwards(data, plan, t("onwards"))
    table = ranking[["model", "mean", "std_err", "behind", "behind_std_err"]].assign(
        model=[plain(f"model.{name}") for name in ranking["model"]],
        settings=[
            "; ".join(
                f"{name} = {value_name(name, row.settings[name])}" for name in cached(grids.grid_for, plan, row.model)
            )
            for row in ranking.itertuples()
        ],
    )
    page.table(table.rename(columns=lambda name: plain(f"column.{name}", metric=plain(f"metric.{plan.metric}"))))


def show_tuning(plan: ValidationPlan, model: str, settings: Settings) -> None:
    """Cross-validation along one hyperparameter, with the others as set. The test rows stay out of sight."""
    if not settings:
        page.stop(t("nothing_to_tune"))
    names = grids.adjustable(plan, model)
    name = controls.choice("tuned", names, names=lambda name: parameter_name(model, name), main=True)
    declared, values = MODELS[model].parameter(name), cached(grids.values_to_tune, plan, model, name)
    plan = runner.within_memory(plan, model, settings | {name: values})
    tuning = heavy(try_grid, plan, model, settings | {name: values})
    means, errors = tuning.summary
    best = tuning.best
    is_tried = settings[name] in values
    score = means[values.index(settings[name])] if is_tried else heavy(try_grid, plan, model, settings).best.mean
    titles = parameter_name(model, name), plain(f"metric.{plan.metric}")
    if declared.kind == "choice" or len(values) < 2:
        labels = [value_name(name, value) for value in values]
        draw_estimates("tuning", labels, means, means - errors, means + errors, titles[1])
    else:
        marks = {plain("mark.best"): (best[name], best.mean)}
        log = values[0] > 0 and (declared.log or name == MODELS[model].axis)
        series, errors_of = {"cv": means}, {"cv": errors}
        draw_curves("tuning", values, series, titles, present=settings[name], errors=errors_of, marks=marks, log=log)
    improves = best.mean < score if tuning.metric.lower_is_better else best.mean > score
    figures = {"metric": t(f"metric.{plan.metric}"), "score": score, "best": best.mean, "error": best.std_err}
    page.reading(t("reading.improve" if improves else "reading.tuned", value=value_name(name, best[name]), **figures))
    if improves:
        st.button(t("adopt"), key="adopt", on_click=controls.assign, args=(f"{model}_{name}", best[name]))
    folds = plan.folds_for(model)
    page.code(Setup(plan.problem, model, settings, folds, [plan.metric], {name: values}, plan.seed))


page.start("compare")
view = page.views("ranking", "errors", "calibration", "drivers", "tuning")
data = choose_data("auto", rows=1000, prefer_upload=True, most_rows=None)
problem = data.problem
metric = controls.metric(FAIR_METRICS[problem.task])
folds = controls.slider("folds", range(2, 11), FOLDS)
plan = cached(make_plan, problem, metric, None if folds == FOLDS else folds, controls.seed())
ranking, notes = runner.ranking_of(plan, folds)
model, settings = choose_model(plan, ranking)
if view == "tuning":
    show_tuning(plan, model, settings)
else:
    plan = runner.within_memory(plan, model, settings)
    test = heavy(assess, plan, model, settings)
    if view == "ranking":
        show_ranking(test, ranking, notes, data)
    else:
        model_checks.show(view, test)
    if view == "errors" and len(problem.classes) == 2:
        link_onwards(data, plan, t("to_call_list"), view="score")
    if view in ("ranking", "errors"):
        page.code(Setup(problem, model, settings, [plan.holdout], [metric], seed=plan.seed))
