"""The report of an answer: what the page says, in the order in which a manager reads it."""

from collections.abc import Mapping, Sequence
from functools import partial

from mlcore.scenarios.effects import Effect
from mlui import text
from mlui.frame import downloads
from mlui.frame.data_choice import Data, title
from mlui.text import plain, t
from mlui.what_if import answers, report, words

REPORT_BYTES = 60 * 2**20  # the charts are drawn by a JavaScript engine


def offer(
    data: Data,
    effect: Effect | None,
    question: str,
    answer: str,
    evidence: Sequence[report.Block],
    more: Mapping[str, Sequence[report.Block]] | None = None,
) -> None:
    """The download button. The file itself is made on the click. `more` has further sections, by heading."""
    alert = t("report.alert") if effect and effect.outside_share >= answers.LARGE_SHARE_OUTSIDE else ""
    sections: dict[str, Sequence[report.Block]] = {
        "": [question, report.Lead(words.joined([answer, alert]))],
        t("report.range"): evidence,
        **(more or {}),
        t("report.roles"): [words.roles_words(effect)] if effect else [],
        t("report.caveats"): [words.outside_words(effect) if effect else "", t("range.limits"), t("association")],
    }
    source = t("report.source", table=title(data.name), rows=len(data.problem), predictors=data.problem.predictors)
    content = report.Report(text.language(), t("title"), source, sections)
    offer = downloads.offer(REPORT_BYTES, "report")
    offer.button(t("report"), partial(report.html, content), plain("report.name"), "text/html", key="report")
