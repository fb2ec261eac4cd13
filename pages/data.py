"""Bring a spreadsheet: was it read correctly, and can a model on it be trusted?"""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore import InputError
from mlcore.checks.profiles import most_related
from mlcore.comparison.first_score import first_score
from mlcore.models import boosting
from mlcore.problem import Problem
from mlcore.tables import limits
from mlui import state, text
from mlui.charts.bars import draw_estimates
from mlui.data import charts, checks, requests, uploader, widgets
from mlui.frame import course, link, page, visit
from mlui.frame.columns import cut_down
from mlui.server import upload
from mlui.server.cache import cached, heavy
from mlui.server.upload import Reading
from mlui.text import bullets, plain, say, t

MOST_ROWS, MOST_TERMS, MOST_NOTES, CHARTS = 3000, 150, 6, 6


def show_failure(place: str) -> None:
    with st.container():
        if place in failures:
            st.error(f"{t(f'failed.{place}')} {say(failures[place])} {t('failed.kept') if loaded else ''}")


def show_reading(name: str, reading: Reading, problem: Problem | None) -> None:
    table = reading.table
    st.subheader(t("read"), anchor=False)
    st.markdown(t("read.size", file=name, rows=len(table.frame), columns=len(table.types)))
    with st.container():
        for note in table.doubts[:MOST_NOTES]:
            st.warning(say(note), icon=":material/help:")
        if more := table.doubts[MOST_NOTES:]:
            st.expander(t("read.more", count=len(more))).markdown(bullets(map(say, more)))
    numbers = {
        name: st.column_config.Column(alignment="right") for name, kind in table.types.items() if kind == "number"
    }
    shown = cached(charts.preview, reading, text.language())
    st.dataframe(shown, height=min(213, 38 + 35 * len(shown)), placeholder="–", column_config=numbers)
    show_failure("reading")
    widgets.file_switches(table)
    widgets.column_switches(table, problem)
    decisions = [say(note) for note in table.decisions]
    with st.container(height=260 if len(decisions) > 2 * MOST_NOTES else "content", border=False):
        st.markdown(bullets(decisions) if table.notes else t("read.plain"))


def show_score(problem: Problem, sample: Problem) -> None:
    terms = min(MOST_TERMS, max(20, 3 * MOST_TERMS // (len(problem.classes) or 1)))  # each class is a fit of its own
    part = cached(cut_down, sample, MOST_ROWS, terms)
    try:
        score = heavy(first_score, part)
    except InputError as error:
        st.warning(f"{t('score.impossible')} {say(error.note)}")
        return
    values = {"model": t(f"score.{score.models[score.best]}"), "target": problem.target, "saving": score.saving}
    sentences = [t(f"verdict.{score.verdict}", **values)]
    if score.accuracies is not None:
        sentences.append(t("verdict.accuracy", model=score.accuracies[score.best], baseline=score.accuracies[0]))
    if len(part.predictors) < len(problem.predictors):
        sentences.append(t("score.narrowed", columns=len(part.predictors), total=len(problem.predictors)))
    flattered = any(note.id in checks.FLATTERING for note in problem.notes)
    if flattered:
        sentences.append(t("verdict.flattered"))
    box = st.info if score.verdict == "clear" and not flattered else st.warning
    box(" ".join(sentences))
    names = [plain(f"model.{name}") for name in score.models]
    low = score.means - score.errors
    high = score.means + score.errors
    draw_estimates("score", names, score.means, low, high, plain(f"axis.{score.metric}"), height=200)
    remarks = [t(f"score.{score.metric}"), t("score.how", folds=score.folds)]
    if len(part) < len(problem):
        remarks.append(t("score.sampled", rows=len(part), total=len(problem)))
    st.caption(" ".join(remarks))
    if missing := boosting.why_unavailable():
        st.warning(say(missing))


def show_columns(reading: Reading, problem: Problem | None) -> None:
    roles = {}
    if problem:
        roles = {problem.group: "group"} | problem.left_out | dict.fromkeys(problem.predictors, "predictor")
        roles |= {problem.unit: "unit", problem.target: "target"}
    st.subheader(t("columns"), anchor=False)
    uses = [roles.get(name, "unused") for name in reading.table.types]
    kinds = cached(widgets.types_in_use, reading, problem)
    charts.draw_column_table(cached(charts.column_table, reading, kinds, uses, text.language()))


def show_relations(problem: Problem, sample: Problem) -> None:
    names = cached(most_related, sample)
    st.subheader(t("against"), anchor=False)
    remark = t("score.sampled", rows=len(sample), total=len(problem)) if len(sample) < len(problem) else ""
    st.caption(f"{t(f'against.{problem.task}', target=problem.target)} {remark}")
    if len(names) > CHARTS:
        with st.container(horizontal=True, vertical_alignment="center"):
            found = st.selectbox(t("find"), names, None, placeholder=t("find"), label_visibility="collapsed", width=260)
            start = CHARTS * (st.pagination(-(-len(names) // CHARTS), disabled=found is not None) - 1)
        names = names[start : start + CHARTS] if found is None else [found]
    for start in range(0, len(names), 3):
        for place, name in zip(st.columns(3), names[start : start + 3], strict=False):
            with place:
                charts.draw_against(sample, name)


page.start("data")
if st.session_state.get("reset"):
    requests.request("reading", requests.offer_reset)
with state.run().slots["status"], st.spinner(t("status.reading")):
    failures = requests.carry_out()
loaded = upload.current()
uploader.choose_source(loaded is not None)
st.caption(t("where.local") if link.is_local() else t("where.server"))
show_failure("file")
with st.container():
    if loaded and (offer := requests.offer()):
        uploader.confirm(loaded, offer)
    if loaded is None and visit.current().lost == "table":
        st.warning(t("work.lost.table"))

if loaded is None or loaded.reading is None:
    st.sidebar.caption(t("waiting"))
    most = {"megabytes": limits.MAX_BYTES // limits.MEGABYTE, "cells": limits.MAX_CELLS}
    st.markdown(t("invitation", rows=limits.MAX_ROWS, columns=limits.MAX_COLUMNS, **most))
    raise state.Done

state.run().private = True
problem = loaded.problem
with st.sidebar:
    show_failure("question")
    widgets.ask_question(loaded.reading.table, problem)
left, right = st.columns(2, gap="medium")
with left:
    show_reading(loaded.name, loaded.reading, problem)
right.subheader(t("trust"), anchor=False)
scoring = right.container()
show_columns(loaded.reading, problem)
if problem is None:
    right.warning(f"{say(loaded.obstacle) if loaded.obstacle else ''} {t('trust.blocked')}")
    raise state.Done

with right.container(gap="xsmall"):
    checks.draw(problem.notes, loaded.question.get("keep", []))
sample = cached(problem.sample, MOST_ROWS)
with scoring:
    show_score(problem, sample)
    with st.container(horizontal=True):
        for name, icon in (("compare", ":material/leaderboard:"), ("what_if", ":material/tune:")):
            st.page_link(course.script(name), label=t(f"on.{name}"), icon=icon)
show_relations(problem, sample)
