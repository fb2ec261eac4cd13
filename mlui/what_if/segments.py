"""One answer, line by line: for each region or plan, and for each of three or more classes."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mlcore.export.spreadsheet import to_csv, writing_bytes
from mlcore.labels import as_text
from mlcore.problem import Problem
from mlcore.scenarios.effects import MOST_SEGMENTS, SMALL_SEGMENT, Question, by_segment, has_own_effects, means
from mlcore.scenarios.estimator import MOST_CLASSES_TO_RECONCILE, Estimator
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.name_hints import natural_order
from mlcore.schema import kind_of
from mlui import text
from mlui.frame import controls, downloads, page
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import report, words
from mlui.what_if.charts import difference_figure, draw_side_by_side, pairs_figure
from mlui.what_if.words import Outcome

FEW_VALUES, MOST_DRAWN, MOST_NAMED, ROWS_TO_SCREEN = 12, 40, 3, 200
FIGURES = ["before", "after", "difference", "low", "high"]
Sections = dict[str, list[report.Block]]


def columns_to_split_by(problem: Problem) -> list[str]:
    """Categories, and numbers with few values."""

    def splits(column: pd.Series) -> bool:
        most = MOST_SEGMENTS if kind_of(column) == "text" else FEW_VALUES
        return column.iloc[:ROWS_TO_SCREEN].nunique() <= most and 1 < column.nunique() <= most

    return [str(name) for name, column in problem.frame.items() if name != problem.target and splits(column)]


def choose(problem: Problem) -> str | None:
    options = cached(columns_to_split_by, problem)
    if not options:
        return None
    return controls.choice("by", ["", *options], names=lambda name: text.label(name) or plain("nothing")) or None


def by_class(question: Question) -> pd.DataFrame:
    lines = {}
    for label in map(str, natural_order(question.problem.classes)):
        found = means(replace(question, measure=Measure(label)).estimator(), question.changes, question.rows)
        lines[label] = (found.before, found.after, found.difference, *found.interval)
    return pd.DataFrame(list(lines.values()), list(lines), FIGURES)


def has_few_classes(problem: Problem) -> bool:
    """More than two, and few enough that one fit already holds them all."""
    return 2 < len(problem.classes) <= MOST_CLASSES_TO_RECONCILE


def show_classes(outcome: Outcome, question: Question) -> list[report.Block]:
    """Every class's share at once."""
    lines = cached(by_class, question)
    title = plain("classes.axis", target=outcome.target)
    labels = [f"{plain(when)}: {outcome.level(line[when])}" for _, line in lines.iterrows() for when in FIGURES[:2]]
    moves = lines[FIGURES[2:]].to_numpy() * outcome.factor
    figures = [
        pairs_figure("before_after", list(lines.index), lines[FIGURES[:2]].to_numpy() * outcome.factor, labels, title),
        difference_figure(list(lines.index), moves, outcome.title("axis.change")),
    ]
    draw_side_by_side(figures)
    table = written(
        outcome, lines, {" ": [plain("classes.line", target=outcome.target, label=label) for label in lines.index]}
    )
    page.table(table)
    return [report.Charts([figure.spec() for figure in figures]), table]


def written(outcome: Outcome, lines: pd.DataFrame, first: dict[str, list[str]]) -> pd.DataFrame:
    cells = {
        plain("before"): lines["before"].map(outcome.level),
        plain("after"): lines["after"].map(outcome.level),
        plain("difference"): lines["difference"].map(outcome.change),
        plain("range.title"): [words.span(ends, outcome.change) for ends in zip(lines.low, lines.high, strict=True)],
    }
    return pd.DataFrame(first | {name: list(map(str, column)) for name, column in cells.items()})


def show(column: str | None, outcome: Outcome, question: Question, money: Question | None = None) -> Sections:
    """Draws the answer for each value of `column`, and gives its part of the report."""
    if column is None:
        return {}
    heading = t("segments", column=column)
    st.subheader(heading, anchor=False)
    lines = cached(by_segment, question, column)
    names = as_text(lines.index.to_series()).fillna(plain("blank")).to_numpy(dtype=object)
    small = names[lines["small"].to_numpy()].tolist()
    if outcome.rows:  # money is told in total
        lines, outcome = in_total(lines), replace(outcome, rows=1)
    lines = lines.drop(columns="small").assign(name=names)
    drawn = np.sort(np.argsort(-lines["difference"].abs().to_numpy(), kind="stable")[:MOST_DRAWN])
    moves = lines[FIGURES[2:]].to_numpy()[drawn] * outcome.factor
    figure = difference_figure(names[drawn].tolist(), moves, outcome.title("axis.change"), "segments")
    figure.draw()

    first = {
        " ": [text.label(name) for name in names],
        plain("rows"): [str(text.number(count)) for count in lines["rows"]],
    }
    table = written(outcome, lines, first)
    if money:
        earned = in_total(cached(by_segment, money, column))
        table[plain("line.money")] = [str(words.move(each)) for each in earned["difference"]]
        table[plain("segments.money_range")] = [
            words.span(ends, words.move) for ends in zip(earned.low, earned.high, strict=True)
        ]
        lines = lines.assign(money=earned["difference"], money_low=earned.low, money_high=earned.high)
    elif not outcome.rows and has_few_classes(question.problem):
        for label in map(str, natural_order(question.problem.classes)):
            other = cached(by_segment, replace(question, measure=Measure(label)), column)
            table[plain("classes.line", target=outcome.target, label=label)] = [
                str(outcome.change(each)) for each in other["difference"]
            ]
    page.table(table)
    sentences = [
        small_words(column, small, len(lines)),
        "" if cached(has_own_effects, question, column) else t("segments.alike", column=column),
        t("segments.cut", shown=len(drawn), total=len(lines)) if len(drawn) < len(lines) else "",
    ]
    if note := words.joined(sentences):
        st.markdown(note)
    offer_files(lines, column, outcome, money or question, money is not None or outcome.kind == "money")
    return {heading: [report.Charts([figure.spec()], report.WIDE), table, note]}


def small_words(column: str, small: list[str], total: int) -> str:
    if not small:
        return ""
    if len(small) <= MOST_NAMED:
        key = "named"
    elif len(small) == total:
        key = "all"
    else:
        key = "some"
    return t(f"segments.small.{key}", column=column, names=small, count=len(small), total=total, rows=SMALL_SEGMENT)


def in_total(lines: pd.DataFrame) -> pd.DataFrame:
    return lines.assign(**{name: lines[name] * lines["rows"] for name in FIGURES})


def offer_files(lines: pd.DataFrame, column: str, outcome: Outcome, question: Question, in_money: bool) -> None:
    """The lines with all their digits, and the table's own rows with the difference for each."""
    language = text.language()
    figures = lines.drop(columns="name").reset_index(drop=True)
    figures.columns = pd.Index([plain(f"segments.file.{name}") for name in figures.columns])
    if outcome.kind == "money":
        figures = figures.rename(columns={plain(f"segments.file.{name}"): money_heading(name) for name in FIGURES})
    figures.insert(0, column, lines["name"].to_numpy(), allow_duplicates=True)
    heading = money_heading("row") if in_money else plain("segments.file.row")
    write_rows = partial(rows_csv, question.estimator(), question, heading, language)
    files = {
        "segments": (partial(to_csv, figures, language), downloads.offer(writing_bytes(figures), "table")),
        "segments.rows": (write_rows, downloads.offer(writing_bytes(question.problem.frame), "table")),
    }
    with st.container(horizontal=True):
        for key, (make, offer) in files.items():
            offer.button(t(f"{key}.download"), make, plain(f"{key}.name"), "text/csv", key=key)


def money_heading(name: str) -> str:
    return plain("segments.file.in_money", heading=plain(f"segments.file.{name}"))


def rows_csv(estimator: Estimator, question: Question, heading: str, language: str) -> bytes:
    frame = question.problem.frame.iloc[question.rows].copy(deep=False)
    frame.insert(frame.shape[1], heading, estimator.by_row(question.changes, question.rows), allow_duplicates=True)
    return to_csv(frame, language)
