"""A problem's notes, the serious ones first, each with the lesson that explains it."""

from collections.abc import Sequence

import streamlit as st

from mlcore import Note
from mlcore.checks.defining import LEAKS
from mlui.data import widgets
from mlui.frame import course
from mlui.text import of_page, say, t

# Words in a note's id, and the page and view that explain it. The first match counts.
LESSONS = {
    ("leak", "strong"): ("cross_validation", "leakage"),
    ("repeat", "group", "class_of_one"): ("cross_validation", ""),
    ("identifier", "row_number"): ("overfitting", ""),
    ("time",): ("overfitting", "time"),
    ("rare_classes",): ("metrics", ""),
    ("as_classes", "target"): ("regression_vs_classification", ""),
    ("more_columns",): ("regularization", "contest"),
    ("",): ("linear_regression", "many"),  # how columns enter a model
}
SERIOUS = ("leak", "kept_", "class_of_one", "rare_classes", "more_columns", "repeated_rows")
FLATTERING = ("kept_leak", "kept_leak_by_blanks", "kept_row_number")


def lesson_for(note: Note) -> tuple[str, str]:
    return next(lesson for words, lesson in LESSONS.items() if any(word in note.id for word in words))


def is_serious(note: Note) -> bool:
    return any(word in note.id for word in SERIOUS)


def draw(notes: Sequence[Note], insisted: Sequence[str]) -> None:
    """`insisted` are the columns that the visitor uses in spite of the checks."""
    if not notes:
        st.markdown(t("trust.passed"))
    for note in sorted(notes, key=is_serious, reverse=True):
        with st.container(border=True, gap="xxsmall"):
            st.markdown(
                f"{':orange[:material/warning:]' if is_serious(note) else ':gray[:material/info:]'} {say(note)}"
            )
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                name, view = lesson_for(note)
                label, query = t("lesson", title=of_page(name, "title")), {"view": view} if view else None
                st.page_link(course.script(name), label=label, icon=":material/school:", query_params=query)
                used = note.id.startswith("kept_")
                # A leak that is in use for want of any other predictor cannot be switched off.
                if note.id.endswith(LEAKS) and (not used or set(note.values["columns"]) & set(insisted)):
                    widgets.leak_switch(note.id, note.values["columns"], used)
