"""A tree's questions, answers and rules, in the visitor's language."""

import math
from itertools import pairwise

from mlcore.encoding import Term
from mlcore.problem import Problem
from mlui.lessons.decision_trees.nodes import Node
from mlui.text import number, plain


def threshold(value: float) -> str:
    """With enough digits to tell 2015.5 from 2016."""
    return number(value, ",.6g" if abs(value) < 1e5 else ",.1f")


def condition(term: Term, low: float, high: float) -> tuple[str, str]:
    """What is asked about, and what must hold of it."""
    if term.level is not None:
        return term.predictor, f"{'=' if math.isfinite(low) else '≠'} {term.level}"
    if math.isfinite(low) and math.isfinite(high):
        return term.name, plain("tree.between", low=threshold(low), high=threshold(high))
    return term.name, f"> {threshold(low)}" if math.isfinite(low) else f"≤ {threshold(high)}"


def answer(problem: Problem, node: Node) -> str:
    return str(problem.classes[node.value.argmax()]) if problem.classes else str(number(node.value[0]))


def reasons(path: list[tuple[Node, float]]) -> list[str]:
    """What held of a row at each question on its `decision_path`, with its own value where that is a number."""
    found = []
    for (node, value), (after, _) in pairwise(path):
        if node.term:
            reason = " ".join(condition(node.term, *after.bounds[node.term]))
            found.append(reason if node.term.level else f"{reason} ({threshold(value)})")
    return found


def rule(problem: Problem, leaf: Node) -> str:
    conditions = [" ".join(condition(term, *bounds)) for term, bounds in leaf.bounds.items()]
    start = plain("tree.always")
    if conditions:
        start = f"{plain('tree.if')} " + f" {plain('tree.and')} ".join(conditions)
    outcome = f"{problem.target} = {answer(problem, leaf)}"
    if problem.classes:
        outcome += f" ({number(leaf.value.max(), '.0%')})"
    return f"{start} → {outcome}, n = {number(leaf.rows)}"
