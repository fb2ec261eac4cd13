"""The parts that every answer about a segment ends with: its range, a second opinion, and the caveats."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from mlcore import InputError
from mlcore.scenarios.changes import Changes
from mlcore.scenarios.effects import Means, quick_means, quick_rows
from mlcore.scenarios.measures import Measure
from mlui.text import plain, t
from mlui.what_if import words
from mlui.what_if.charts import Figure, difference_figure
from mlui.what_if.model import ModelInUse
from mlui.what_if.words import Outcome

LARGE_SHARE_OUTSIDE = 0.05


@dataclass(frozen=True)
class Doubt:
    sentences: str
    figure: Figure


def doubt(
    in_use: ModelInUse,
    found: Means,
    bounds: tuple[float, float] | None,
    changes: Changes,
    rows: np.ndarray,
    measure: Measure,
    start: Changes | None = None,
) -> Doubt:
    """The difference and its interval, beside the second model's answer to the same question."""
    outcome = Outcome.of(in_use.problem, measure)
    sentences = [words.range_words(outcome, bounds)]
    estimates = {plain(f"model.{in_use.name}"): [found.difference, *(bounds or [found.difference] * 2)]}
    try:
        other = in_use.second.ask(quick_means, changes, rows, measure, start)
        sentences.append(words.second_words(in_use, outcome, found, other, bounds))
        estimates[plain("second.name", model=t(f"model.{in_use.second.name}"))] = [other.difference] * 3
    except InputError:
        sentences.append(t("second.none"))
    if (sampled := len(quick_rows(in_use.name, rows))) < len(rows):
        sentences.append(t("range.sampled", rows=sampled))
    values = np.array(list(estimates.values())) * outcome.factor
    return Doubt(words.joined(sentences), difference_figure(list(estimates), values, outcome.title("axis.change")))


def warn_if_outside(in_use: ModelInUse, changes: Changes, rows: np.ndarray) -> str:
    """A large share is shown at once, beside the answer. A small one is given back, for the caveats."""
    share, notes = in_use.outside(changes, rows)
    if share < LARGE_SHARE_OUTSIDE:
        return words.outside_words(share, notes)
    st.warning(words.outside_words(share, notes), icon=":material/warning:")
    return ""


def warn_if_weak(in_use: ModelInUse) -> str:
    """The same for the model's quality."""
    if in_use.quality.outcome == "better":
        return words.quality_words(in_use)
    st.warning(words.quality_words(in_use), icon=":material/warning:")
    return ""


def caveats(*sentences: str) -> None:
    st.markdown("\n".join(f"- {sentence}" for sentence in (*sentences, t("association")) if sentence))
