"""One student's version of an exercise, and the dice that draw it.

A later release must mark today's hand-ins alike. So exercises use no library's random numbers or solvers, and work in
whole numbers and fractions wherever they round, compare or choose.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

RELATIVE_TOLERANCE = 0.01


class Dice:
    """Random whole numbers from SHA-256, the same for ever.

    >>> Dice("seed").roll(1, 6) == Dice("seed").roll(1, 6)
    True
    """

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self.count = 0

    def roll(self, low: int, high: int) -> int:
        """Both ends are included."""
        self.count += 1
        digest = hashlib.sha256(f"{self.seed}/{self.count}".encode()).digest()
        return low + int.from_bytes(digest) % (high - low + 1)

    def rolls(self, count: int, low: int, high: int) -> list[int]:
        return [self.roll(low, high) for _ in range(count)]

    def distinct(self, count: int, low: int, high: int) -> list[int]:
        """Different numbers, in rising order."""
        left = list(range(low, high + 1))
        return sorted(left.pop(self.roll(0, len(left) - 1)) for _ in range(count))


@dataclass(frozen=True)
class Case:
    table: dict[str, Any]  # the student's data, by column
    given: dict[str, Any]  # the question's other numbers
    answer: Any
    working: dict[str, Any]  # the steps of the worked solution
    scene: dict[str, Any] = field(default_factory=dict)  # the data behind the table, which only the chart shows


@dataclass(frozen=True)
class Exercise:
    number: int  # its place in links and keys; never changed or used again
    lesson: str
    draw: Callable[[Dice], Case | None]  # None for a draw with a tie, or one that would not need the lesson's idea
    margin: float | None = 0.0  # the least tolerance; None where the answer is chosen from the table, and has none
    columns: tuple[str, ...] = ()  # those that it may be chosen from, wide enough to give no hint

    @property
    def name(self) -> str:
        return self.draw.__name__

    def case(self, seed: str) -> Case:
        """The first usable draw from this seed, with floats in place of fractions."""
        dice = Dice(f"{seed}/{self.number}")
        found = None
        while found is None:
            found = self.draw(dice)
        table, given, working, scene = map(in_floats, (found.table, found.given, found.working, found.scene))
        return Case(table, given, float(found.answer), working, scene)

    def tolerance(self, answer: float) -> float:
        return 0.0 if self.margin is None else max(self.margin, RELATIVE_TOLERANCE * abs(answer))

    def offers(self, typed: float, case: Case) -> bool:
        """Whether this is an answer at all, right or wrong: a chosen one must be in the table."""
        listed = [value for column in self.columns for value in case.table[column]]
        return not listed or any(self.accepts(typed, value) for value in listed)

    def accepts(self, typed: float | None, answer: float) -> bool:
        return typed is not None and abs(typed - answer) <= self.tolerance(answer) + 1e-9


def in_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: in_floats(item) for name, item in value.items()}
    if isinstance(value, list):
        return [in_floats(item) for item in value]
    return float(value) if isinstance(value, Fraction) else value


def mean(values: Sequence[Any]) -> Any:
    return sum(values) / Fraction(len(values))


def spread(values: Sequence[Any]) -> Any:
    """The sum of squares around the mean."""
    centre = mean(values)
    return sum((value - centre) ** 2 for value in values)


def tenths(values: Iterable[int]) -> list[Fraction]:
    return [Fraction(value, 10) for value in values]


def numbered(count: int) -> list[int]:
    return list(range(1, count + 1))


def lowest(values: Sequence[Any], lead: Any = 0) -> int | None:
    """The position of the least value, or None unless it beats the next by more than `lead`."""
    first, second = sorted(values)[:2]
    return values.index(first) if second - first > lead else None


def scattered(dice: Dice, count: int, widest: int = 12) -> tuple[list[int], list[int]]:
    """Points around a rising line."""
    x = dice.distinct(count, 1, widest)
    intercept = dice.roll(6, 12)
    slope = dice.roll(1, 3)
    return x, [intercept + slope * each + dice.roll(-6, 6) for each in x]


def outcomes(dice: Dice, count: int) -> tuple[list[int], list[int]]:
    """Zeros and ones, with more ones at high x. The classes overlap, so that a logistic fit exists."""
    while True:
        x = dice.distinct(count, 1, 16)
        y = [int(each + dice.roll(-6, 6) > 8) for each in x]
        if 2 <= sum(y) <= count - 2 and y != sorted(y) and least_squares(x, y)[1] > Fraction(3, 100):
            return x, y


def cross_products(x: Sequence[int], y: Sequence[int]) -> Any:
    return sum((a - mean(x)) * (b - mean(y)) for a, b in zip(x, y, strict=True))


def least_squares(x: Sequence[int], y: Sequence[int]) -> tuple[Fraction, Fraction]:
    """The intercept and the slope."""
    slope = cross_products(x, y) / spread(x)
    return mean(y) - slope * mean(x), slope


def residuals_of(x: Sequence[int], y: Sequence[int], a: Any, b: Any) -> list[Fraction]:
    return [observed - (a + b * each) for each, observed in zip(x, y, strict=True)]
