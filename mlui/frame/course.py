"""The pages, in the order of the course. A page's name is its script, its text file and its address."""

from typing import Any

import streamlit as st

from mlui import SITE

LESSON_SECTIONS = {
    "models": (
        "introduction",
        "regression_vs_classification",
        "linear_regression",
        "gradient_descent",
        "logistic_regression",
        "nearest_neighbors",
    ),
    "judging": ("metrics", "overfitting", "bias_variance", "cross_validation"),
    "simplifying": ("subset_selection", "regularization"),
    "trees": ("decision_trees", "random_forest", "boosting"),
}
ANALYSIS = ("data", "compare", "what_if")
SECTIONS = {"start": ("home", "glossary", "course_plan", "homework"), **LESSON_SECTIONS, "analysis": ANALYSIS}
LESSONS = tuple(page for pages in LESSON_SECTIONS.values() for page in pages)
PAGES = tuple(page for pages in SECTIONS.values() for page in pages)


def script(page: str) -> str:
    return f"pages/{page}.py"


def entry(page: str, title: str | None = None) -> Any:
    """The page as the navigation takes it."""
    return st.Page(SITE / script(page), title=title, default=page == "home")


def after(lesson: str) -> str:
    """Where a lesson leads: the next one, and from the last, to one's own data."""
    return PAGES[PAGES.index(lesson) + 1]
