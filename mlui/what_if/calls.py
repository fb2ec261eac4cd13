"""A scored file on the page and in its report: the answer and the list first, and the charts on demand."""

from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from mlcore.export.spreadsheet import writing_bytes
from mlcore.scenarios.call_list import CallList
from mlcore.scenarios.downloads import scored_csv, scored_xlsx
from mlcore.scenarios.outcomes import own_name
from mlcore.scenarios.second_file import match_names
from mlcore.tables import Table
from mlui import text
from mlui.frame import downloads, page
from mlui.frame.data_choice import Data, title
from mlui.text import bullets, plain, say, t
from mlui.what_if import call_words, report, setups, words
from mlui.what_if.call_charts import gains_figure, timeline_figure
from mlui.what_if.call_controls import Choices
from mlui.what_if.charts import Figure
from mlui.what_if.model import ModelInUse, quality_words
from mlui.what_if.summary import REPORT_BYTES
from mlui.what_if.words import Outcome
from mlui.what_if.workspace import Workspace

ROWS_TO_SHOW, COLUMNS_TO_SHOW, ROWS_TO_REPORT = 100, 20, 6
ADDED_BYTES = 80  # for each row of a download, beyond the allowance for its own cells: its reasons as text


def show(data: Data, workspace: Workspace, in_use: ModelInUse, read: Table, calls: CallList, choices: Choices) -> None:
    file, language = workspace.files["score"][0], text.language()
    answer = call_words.answer(calls, file)
    top = call_words.top(calls, choices.top) if call_words.has_top(calls) else ""
    did = call_words.performance(calls)
    doubted = int((calls.scored.doubts != "").sum())
    doubts = [say(note) for note in (*read.doubts, *calls.notes)]

    page.reading(answer)
    if doubts:
        st.warning(bullets(doubts))
    st.markdown(bullets([choices.origin, top, did]))
    rows = len(read.frame)
    as_table = downloads.offer(writing_bytes(read.frame) + ADDED_BYTES * rows, "table", rows)
    as_report = downloads.offer(REPORT_BYTES, "report")
    actions = st.container(horizontal=True)
    names, added, others = first_rows(read, calls)
    page.table(pd.concat([names, added, others], axis=1), height=250)
    st.caption(
        words.joined(
            [t(f"calls.order.{calls.order}"), t("score.doubted", count=doubted) if doubted else "", t("calls.reasons")]
        )
    )
    page.notes(read.decisions)
    figures = draw_on_demand(calls, choices.top)

    findings = [report.Lead(answer), words.joined([choices.origin, top]), did]
    caveats = [words.joined(doubts), quality_words(in_use), t("calls.range"), t("calls.reasons")]
    width = report.WIDE if len(figures) == 1 else report.CHART_WIDTH
    charts = [report.Charts([figure.spec() for figure in figures], width)] if figures else []
    sections: dict[str, list[report.Block]] = {
        "": [*filter(None, findings), *charts],
        t("calls.report.list"): [as_written(pd.concat([names, added.iloc[:, :-1]], axis=1))],
        t("report.caveats"): list(filter(None, caveats)),
    }
    source = t("calls.report.source", model=t(f"model.{in_use.name}"), table=title(data.name), rows=len(data.problem))
    content = report.Report(language, t("calls.report.title"), source, sections)
    make = partial(report.html, content)
    with actions:
        stem = f"{PurePath(file).stem}-{plain('score.suffix')}"
        as_csv, as_xlsx = (partial(write, read, calls, language) for write in (scored_csv, scored_xlsx))
        as_table.button("CSV", as_csv, f"{stem}.csv", "text/csv", key="csv")
        as_table.button("Excel", as_xlsx, f"{stem}.xlsx", None, key="xlsx")
        as_report.button(t("report"), make, f"{stem}.html", "text/html", key="report")
        setups.saver(data.problem, workspace, "score", choices.plan, label=class_label(calls))


def class_label(calls: CallList) -> str | None:
    return str(calls.problem.classes[calls.position]) if calls.problem.classes else None


def first_rows(read: Table, calls: CallList) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The head of the list: the columns that say which row it is, what was added, and the file's other cells."""
    assert read.cells is not None
    table = calls.table(text.language(), read.cells, ROWS_TO_SHOW).reset_index(drop=True)
    own = table.iloc[:, : read.frame.shape[1]].set_axis(read.frame.columns, axis=1)
    own = own.iloc[:, :COLUMNS_TO_SHOW].astype("str")
    added = table.iloc[:, read.frame.shape[1] :]
    added = added.drop(columns=own.columns, errors="ignore")
    classes = len(calls.problem.classes)  # their probabilities follow the predicted one
    added = added.drop(columns=[added.columns[1 + other] for other in range(classes) if other != calls.position])
    problem = calls.problem
    naming = [own_name(name, own) for name in (problem.unit, problem.group, problem.time)]
    if own.columns[0] not in match_names(problem.predictors, read.frame.columns).values():
        naming.append(own.columns[0])
    return own.loc[:, own.columns.isin(naming)], added, own.loc[:, ~own.columns.isin(naming)]


def as_written(table: pd.DataFrame) -> pd.DataFrame:
    def cell(value: object) -> str:
        return "" if pd.isna(value) else str(text.number(value) if isinstance(value, float) else value)

    return table.head(ROWS_TO_REPORT).map(cell)


def draw_on_demand(calls: CallList, top: int) -> list[Figure]:
    figures = []
    if call_words.has_top(calls):
        figures.append(gains_figure(calls, top))
        with st.expander(t("calls.more.gains")):
            figures[-1].draw()
    if calls.timeline:
        column, table = calls.timeline
        figures.append(timeline_figure(table, Outcome(calls.problem.target, class_label(calls))))
        with st.expander(t("calls.more.timeline"), expanded=not calls.problem.classes):
            figures[-1].draw()
            st.caption(t("calls.timeline", column=column))
    return figures
