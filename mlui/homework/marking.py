"""With the key, the lecturer drops in the hand-ins, and gets the marks."""

from functools import partial

import numpy as np
import streamlit as st

from mlcore.export.spreadsheet import to_csv, to_xlsx
from mlcore.homework.codes import Assignment
from mlcore.homework.collecting import MOST_BYTES
from mlcore.homework.marking import Gradebook, Paper
from mlcore.tables.limits import MEGABYTE
from mlcore.wording import Phrase
from mlui.charts.bars import draw_bars
from mlui.data.uploader import UPLOADER_WORDS
from mlui.frame import downloads, page, toolbar
from mlui.homework import exercise_view, lecturer_state, reports
from mlui.homework.assigning import address_of
from mlui.homework.lecturer_state import LecturerState
from mlui.homework.words import question, solution
from mlui.server import memory
from mlui.text import bullets, language, literal, plain, say, t

LONGEST_PASTE = 500_000


def mark_homework() -> None:
    held = lecturer_state.current()
    if held.was_lost:
        st.warning(t("mark.lost"), icon=":material/history:")
    st.session_state["private_key"] = held.key
    st.text_input(
        t("mark.key"),
        key="private_key",
        type="password",
        autocomplete="off",
        width=520,
        on_change=lambda: held.use_key(st.session_state["private_key"]),
    )
    if not held.key:
        st.caption(t("mark.key.where"))
        return
    assignment = Assignment.from_key(held.key)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(t("mark.assignment", label=assignment.label, count=len(assignment.exercises)))
        with st.popover(t("mark.link"), icon=":material/qr_code:"):
            toolbar.show_address(address_of(assignment))
    receive(held)
    book = held.gradebook()
    if book.papers:
        show_grades(book)
    if count_to_check(book):
        show_problems(held, book)
    if book.papers:
        show_misses(book)
        show_solutions(book)


def receive(held: LecturerState) -> None:
    files_key, text_key = f"hand_ins@{held.deliveries}", f"codes@{held.deliveries}"
    pasted = plain("mark.pasted")

    def take_files() -> None:
        held.receive((file.name, file.getvalue()) for file in st.session_state[files_key])
        memory.forget_sent_files()

    def take_text() -> None:
        held.receive([(pasted, st.session_state[text_key].encode(errors="replace"))])

    megabytes = MOST_BYTES // MEGABYTE
    st.html(UPLOADER_WORDS.format(button=t("mark.browse"), hint=t("mark.limit", megabytes=megabytes)))
    st.file_uploader(
        t("mark.files"), accept_multiple_files=True, max_upload_size=megabytes, key=files_key, on_change=take_files
    )
    with st.container(horizontal=True):
        paste = st.popover(t("mark.paste"), icon=":material/content_paste:", key=f"paste@{held.deliveries}")
        with paste, st.form(f"pasting@{held.deliveries}", border=False, width=440):
            st.text_area(t("mark.codes"), key=text_key, height=180, max_chars=LONGEST_PASTE)
            st.form_submit_button(t("mark.add"), key="add_codes", type="primary", on_click=take_text)
        if held.entries:
            st.button(t("mark.clear"), key="clear", icon=":material/delete:", on_click=held.clear)


def show_grades(book: Gradebook) -> None:
    st.subheader(t("mark.gradebook"), anchor=False)
    average = float(np.mean([paper.score for paper in book.counted]))
    total = len(book.assignment.exercises)
    page.figures(
        {
            t("mark.students"): len(book.counted),
            t("mark.mean"): t("mark.out_of", score=average, total=total),
            t("mark.to_check"): count_to_check(book),
        }
    )
    grades = reports.grades(book, language())
    stem = plain("mark.file", label=book.assignment.label)
    solutions = plain("mark.solutions_file", label=book.assignment.label)
    files = {
        f"{stem}.xlsx": ("Excel", partial(to_xlsx, grades)),
        f"{stem}.csv": ("CSV", partial(to_csv, grades, language())),
        solutions: (t("mark.solutions_zip"), partial(reports.solutions_zip, book, language())),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for name, (label, make) in files.items():
            downloads.button(label, make, name)
    note = st.column_config.Column(width=260 if book.duplicates else "small")
    st.dataframe(grades, hide_index=True, placeholder="–", column_config={plain("book.note"): note})


def count_to_check(book: Gradebook) -> int:
    return len(book.problems) + len(book.duplicates)


def show_problems(held: LecturerState, book: Gradebook) -> None:
    st.subheader(t("mark.problems", count=count_to_check(book)), anchor=False)
    duplicates = book.duplicates
    with st.container(height=400 if count_to_check(book) > 8 else "content", border=False):
        for paper in book.counted:
            if paper.student in duplicates:
                ask_which_counts(held, duplicates[paper.student], paper)
        lines = [f"{literal(reports.place(source, language()))} {say(note)}" for source, note in book.problems]
        st.markdown(bullets(lines))


def ask_which_counts(held: LecturerState, papers: list[Paper], counted: Paper) -> None:
    key = f"counts_{counted.student}"
    labels = [describe(paper, position) for position, paper in enumerate(papers, 1)]
    st.session_state[key] = papers.index(counted)
    st.radio(
        t("mark.duplicate", number=counted.hand_in.number, count=len(papers)),
        range(len(papers)),
        format_func=labels.__getitem__,
        key=key,
        on_change=lambda: held.choose(papers[st.session_state[key]].hand_in),
    )


def describe(paper: Paper, position: int) -> str:
    return t(
        "mark.paper",
        position=position,
        name=paper.hand_in.name,
        score=paper.score,
        total=len(paper.results),
        time=Phrase(reports.changed(paper)),
        file=reports.place(paper.source, language()),
    )


def show_misses(book: Gradebook) -> None:
    missed = 100 * (1 - np.array(book.share("right")))
    draw_bars("missed", reports.names(book, language()), missed, plain("mark.missed"), domain=(0, 100))


def show_solutions(book: Gradebook) -> None:
    st.subheader(t("mark.solutions"), anchor=False)
    labels = [
        f"{row}. {paper.hand_in.name} ({paper.hand_in.number}) · {paper.score}/{len(paper.results)}"
        for row, paper in enumerate(book.papers, 1)
    ]
    chosen = st.selectbox(t("mark.student"), labels, index=None, placeholder=t("choose"), key="paper", width=520)
    if chosen is None:
        return
    paper = book.papers[labels.index(chosen)]
    for name, result in zip(reports.names(book, language()), paper.results, strict=True):
        with st.container(border=True):
            st.markdown(f"**{name}**")
            st.markdown(question(result.exercise, result.case, language()))
            exercise_view.draw_table(result.exercise, result.case)
            box = st.success if result.outcome == "right" else st.warning
            box(reports.verdict(result, language()))
            st.markdown(solution(result.exercise, result.case, language()))
