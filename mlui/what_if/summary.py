"""The report of an answer: what the page says, in the order in which a manager reads it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mlcore.scenarios.changes import Changes
from mlui import text
from mlui.frame.data_choice import Data
from mlui.server import upload
from mlui.text import plain, t
from mlui.what_if import answers, report, words
from mlui.what_if.model import ModelInUse
from mlui.what_if.setups import DOWNLOAD


def offer(
    data: Data,
    in_use: ModelInUse,
    changes: Changes,
    rows: np.ndarray,
    question: str,
    answer: str,
    evidence: Sequence[report.Block],
    compared: pd.DataFrame | None = None,
) -> None:
    """The download button. The file itself is made on the click."""
    (share, notes), loaded = in_use.outside(changes, rows), upload.current()
    is_sound = share < answers.LARGE_SHARE_OUTSIDE and in_use.quality.outcome == "better"
    sections: dict[str, Sequence[report.Block]] = {
        "": [question, report.Lead(words.joined([answer, "" if is_sound else t("report.alert")]))],
        t("report.range"): evidence,
        t("named"): [] if compared is None else [compared],
        t("report.quality"): [words.quality_words(in_use)],
        t("report.caveats"): [words.outside_words(share, notes), t("range.limits"), t("association")],
    }
    origin, problem = t(f"sample.{data.name}", file=loaded.name if loaded else ""), data.problem
    source = t(
        "report.source", table=origin, model=t(f"model.{in_use.name}"), rows=len(problem), predictors=problem.predictors
    )
    make = partial(report.html, report.Report(text.language(), t("title"), source, sections))
    st.download_button(t("report"), make, plain("report.name"), "text/html", **DOWNLOAD, key="report")
