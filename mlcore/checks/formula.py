"""One column as a formula of others: its value, its written form, and how it carries a change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore.wording import Phrase, format_number, in_quotes

Values = Mapping[str, np.ndarray]  # some rows of each column, as floats
LOG = 0  # the power that stands for a logarithm, as in the Box-Cox family


@dataclass(frozen=True)
class Factor:
    """(constant + the sum of weight × column) ^ power."""

    weights: tuple[tuple[str, float], ...]
    constant: float = 0
    power: float = 1

    @property
    def columns(self) -> list[str]:
        return [name for name, _ in self.weights]

    @property
    def is_bare(self) -> bool:
        """One column with nothing added to it."""
        return len(self.weights) == 1 and not self.constant

    def base(self, values: Values) -> np.ndarray:
        return np.asarray(sum((weight * values[name] for name, weight in self.weights), self.constant))

    def __call__(self, values: Values) -> np.ndarray:
        return np.log(self.base(values)) if self.power == LOG else self.base(values) ** self.power

    def text(self, number: Callable[[float], str], quote: Callable[[str], str], is_alone: bool) -> str:
        """Without the sign of its power, which the formula writes as a division."""
        text = number(self.constant) if self.constant else ""
        for name, weight in sorted(self.weights, key=lambda each: each[1] < 0):
            term = quote(name) if abs(weight) == 1 else f"{quote(name)} / {number(1 / abs(weight))}"
            sign = "−" if weight < 0 else "+"
            text = f"{text} {sign} {term}" if text else f"{sign}{term}".removeprefix("+")
        if self.power == LOG:
            return f"ln({text})"
        if not self.is_bare and not (is_alone and self.power == 1):
            text = f"({text})"
        return {0.5: f"√{text}", 2: f"{text}²"}.get(abs(self.power), text)


@dataclass(frozen=True)
class Formula:
    """column = offset + scale × the product of the factors. A sum has one factor.

    >>> units, margin = Factor((("units", 1),)), Factor((("price", 1), ("cost", -1)))
    >>> print(Formula("profit", (units, margin)))
    “profit” = “units” × (“price” − “cost”)
    """

    column: str
    factors: tuple[Factor, ...]
    scale: float = 1
    offset: float = 0

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for factor in self.factors for name in factor.columns))

    @property
    def members(self) -> tuple[str, ...]:
        return (self.column, *self.inputs)

    @property
    def is_sum(self) -> bool:
        return len(self.factors) == 1 and self.factors[0].power == 1

    def __call__(self, values: Values) -> np.ndarray:
        """The column as its inputs give it. It is not finite where one is blank, or the formula has no value."""
        with np.errstate(all="ignore"):
            product = self.scale * self.factors[0](values)
            for factor in self.factors[1:]:
                product = product * factor(values)
            return self.offset + product

    def text(self, language: str = "en", quote: Callable[[str], str] = in_quotes) -> Phrase:
        return Phrase(f"{quote(self.column)} = {self.right_side(language, quote)}")

    def right_side(self, language: str, quote: Callable[[str], str]) -> Phrase:
        def number(value: float) -> str:
            return format_number(value, language, ".7g").replace("-", "−")

        is_alone = len(self.factors) == 1 and self.scale == 1
        above = [each.text(number, quote, is_alone) for each in self.factors if each.power >= 0]
        below = [each.text(number, quote, is_alone) for each in self.factors if each.power < 0]
        if abs(self.scale) != 1 or not above:
            above.insert(0, number(abs(self.scale)))
        body = " / ".join([" × ".join(above), *below])
        if self.offset:
            body = f"{number(self.offset)} {'−' if self.scale < 0 else '+'} {body}"
        elif self.scale < 0:
            body = f"−{body}"
        return Phrase(body)

    def __str__(self) -> str:
        return str(self.text())

    def change(self, before: Values, after: Values) -> np.ndarray:
        """How far the inputs' changes move the column. An input that is blank is taken not to change."""
        old, new = self.without_blanks(before, after)
        with np.errstate(all="ignore"):
            change = self(new) - self(old)
            if not self.is_sum:  # a blank factor has an unknown size, which the recorded value still carries
                recorded = before[self.column] - self.offset
                in_proportion = recorded * change / (self(old) - self.offset)
                has_blank = np.isnan([before[name] for name in self.inputs]).any(axis=0)
                change = np.where(has_blank, in_proportion, change)
        # Where the formula had no value to begin with, as on dividing by zero, the recorded one stays.
        has_value = np.isfinite(self(old)) & (np.isfinite(change) | ~np.isfinite(self(new)))
        return np.where(has_value, change, 0)

    def without_blanks(self, before: Values, after: Values) -> tuple[Values, Values]:
        """The inputs, with 1 for a blank that stands alone in its factor and 0 for one that is added to something."""
        old, new = {}, {}
        for factor in self.factors:
            for name in factor.columns:
                is_blank = np.isnan(before[name]) | np.isnan(after[name])
                old[name] = np.where(is_blank, float(factor.is_bare), before[name])
                new[name] = np.where(is_blank, float(factor.is_bare), after[name])
        return old, new

    def solve(self, names: Sequence[str], before: Values, after: Values) -> dict[str, np.ndarray]:
        """New values of some inputs, all in one factor, that give the column the value it has in `after`."""
        factor = next(each for each in self.factors if names[0] in each.columns)
        weights = dict(factor.weights)
        old, new = self.without_blanks(before, after)
        with np.errstate(all="ignore"):
            wanted = self(old) + np.nan_to_num(after[self.column] - before[self.column])
            rest = self.scale * np.prod([each(new) for each in self.factors if each is not factor], axis=0)
            value = (wanted - self.offset) / rest
            base = np.exp(value) if factor.power == LOG else value ** (1 / factor.power)
            if abs(factor.power) == 2:  # of the two roots, the one on the side where the column was
                base = np.copysign(base, factor.base(old))
            gap = np.where((rest == 0) | ~np.isfinite(self(old)), 0, base - factor.base(new))
            sizes = np.abs([old[name] for name in names])
            shares = np.where(sizes.any(axis=0), sizes / sizes.sum(axis=0), 1 / len(names))
        return {name: before[name] + gap * share / weights[name] for name, share in zip(names, shares, strict=True)}
