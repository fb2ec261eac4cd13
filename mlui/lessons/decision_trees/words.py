"""A tree's questions, answers and rules, in the visitor's language."""

import math
from itertools import pairwise

import pandas as pd

from mlcore.encoding import POOLED, Term
from mlcore.problem import Problem
from mlui.lessons.decision_trees.nodes import Node
from mlui.text import in_plain, number, plain


def threshold(value: float) -> str:
    """With enough digits to tell 2015.5 from 2016."""
    return number(value, ",.6g" if abs(value) < 1e5 else ",.1f")


def condition(problem: Problem, term: Term, low: float, high: float) -> tuple[str, str]:
    """What is asked about, and what must hold of it."""
    if term.level is not None:
        levels = [level for level in problem.schema.levels.get(term.predictor, []) if level != term.level]
        if math.isfinite(low):
            return in_plain(term.predictor), f"= {in_plain(term.level)}"
        is_one_of_two = len(levels) == 1 and term.level != POOLED and problem.frame[term.predictor].notna().all()
        return in_plain(term.predictor), f"= {in_plain(levels[0])}" if is_one_of_two else f"≠ {in_plain(term.level)}"
    if math.isfinite(low) and math.isfinite(high):
        return in_plain(term.name), plain("tree.between", low=threshold(low), high=threshold(high))
    return in_plain(term.name), f"> {threshold(low)}" if math.isfinite(low) else f"≤ {threshold(high)}"


def answer(problem: Problem, node: Node) -> str:
    return in_plain(str(problem.classes[node.value.argmax()])) if problem.classes else number(node.value[0])


def reasons(problem: Problem, row: int, path: list[tuple[Node, float]]) -> list[str]:
    """What held of a row at each question on its `decision_path`, with its own number, or what filled its blank."""
    found = []
    for (node, value), (after, _) in pairwise(path):
        if node.term:
            reason = " ".join(condition(problem, node.term, *after.bounds[node.term]))
            is_blank = pd.isna(problem.frame[node.term.predictor].iloc[row])
            if node.term.level:
                found.append(plain("tree.blank_level", reason=reason) if is_blank else reason)
            elif is_blank:
                found.append(plain("tree.blank_number", reason=reason, value=threshold(value)))
            else:
                found.append(f"{reason} ({threshold(value)})")
    return found


def rule(problem: Problem, leaf: Node) -> str:
    conditions = [" ".join(condition(problem, term, *bounds)) for term, bounds in leaf.bounds.items()]
    start = plain("tree.always")
    if conditions:
        start = f"{plain('tree.if')} " + f" {plain('tree.and')} ".join(conditions)
    outcome = f"{in_plain(problem.target)} = {answer(problem, leaf)}"
    if problem.classes:
        outcome += f" ({number(leaf.value.max(), '.0%')})"
    return f"{start} → {outcome}, n = {number(leaf.rows)}"
