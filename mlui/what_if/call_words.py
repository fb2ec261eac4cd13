"""A call list in a manager's words. Each sentence is Markdown."""

from collections.abc import Callable

import numpy as np

from mlcore.scenarios.call_list import CallList
from mlcore.scenarios.totals import Total
from mlcore.wording import Phrase
from mlui import text
from mlui.text import t
from mlui.what_if.words import amount, joined, percent


def event(calls: CallList) -> text.Event:
    return text.Event(calls.problem.target, calls.problem.classes[calls.position])


def ends(total: Total) -> dict[str, Phrase]:
    return {"total": amount(total.expected), "low": amount(total.low), "high": amount(total.high)}


def counted(total: Total) -> dict[str, int]:
    """A count is whole, and rounding must not narrow its range."""
    return {"total": round(total.expected), "low": int(np.floor(total.low)), "high": int(np.ceil(total.high))}


def correction(total: Total, written: Callable[[float], object] = amount) -> str:
    """Why a range is not centred on its total, and what it is centred on."""
    if total.corrected is None or written(total.corrected) == written(total.expected):
        return ""
    side = "low" if total.corrected > total.expected else "high"
    return t(f"calls.predicts_{side}", corrected=written(total.corrected))


def answer(calls: CallList, file: str) -> Phrase:
    """Who is flagged, and what the file adds up to."""
    whole = {"rows": len(calls.predicted), "file": file}
    if not calls.problem.classes:
        total = t("calls.total.number", target=calls.problem.target, **whole, **ends(calls.total))
        return joined([total, correction(calls.total)])
    count = int(calls.flagged.sum())
    at_risk = calls.value_at_risk
    corrected = correction(calls.total, round)
    kind = "probabilities" if corrected else "class"
    return joined(
        [
            t(f"calls.{flagging_rule(calls)}", count=count, event=event(calls), threshold=calls.threshold, **whole),
            t(f"calls.total.{kind}", event=event(calls), **counted(calls.total)),
            corrected,
            t("calls.total.value", column=calls.value, **ends(at_risk)) if at_risk else "",
            correction(at_risk) if at_risk else "",
        ]
    )


def flagging_rule(calls: CallList) -> str:
    """The key of the sentence that says which rows are flagged."""
    if calls.threshold is None:
        return "likeliest"
    if calls.threshold == 1:
        return "never"
    return "flagged" if calls.flagged.any() else "none"


def has_top(calls: CallList) -> bool:
    """Shares and lifts need amounts that are never negative, and a number's list must be sorted to have a top."""
    is_ranked = bool(calls.problem.classes) or (calls.order != "file" and calls.known.lowest == 0)
    return is_ranked and len(calls.predicted) > 1 and bool(np.nansum(calls.ranked(calls.predicted)) > 0)


def top(calls: CallList, rows: int) -> Phrase:
    found = calls.top(rows)
    if found.rows == len(calls.predicted):
        return t("calls.top.whole")
    kind = "class" if calls.problem.classes else "number"
    if calls.value:
        kind = "value"
    lifts = {"observed": found.observed_lift, "held_out": found.held_out_lift}
    checks = [t(f"calls.top.{name}", lift=lift) for name, lift in lifts.items() if np.isfinite(lift)]
    return joined([t(f"calls.top.{kind}", rows=found.rows, share=percent(found.share), lift=found.lift), *checks[:1]])


def performance(calls: CallList) -> Phrase:
    did = calls.performance
    if did is None:
        return Phrase("")
    if not calls.problem.classes:
        sums = {"observed": amount(did.observed), "predicted": amount(did.predicted), "share": percent(did.coverage)}
        errors = {"rmse": amount(did.rmse), "baseline": amount(did.baseline_rmse)}
        return t("calls.did.number", rows=did.rows, **sums, **errors)
    counts = {"observed": did.observed, "predicted": round(did.predicted), "flagged": did.flagged, "hits": did.hits}
    return joined(
        [
            t("calls.did.class", rows=did.rows, event=event(calls), **counts),
            t("calls.did.accuracy", share=percent(did.accuracy)) if calls.threshold is None else "",
            t("calls.did.auc", auc=did.auc) if np.isfinite(did.auc) else "",
        ]
    )
