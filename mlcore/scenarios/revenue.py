"""A target that is money already, and how many units lie behind it."""

from dataclasses import replace

from mlcore.checks.formula import Factor, Formula
from mlcore.checks.formulas import find_formulas
from mlcore.memo import once
from mlcore.names import Name, vocabulary
from mlcore.problem import Problem

REVENUES = vocabulary("revenue receita faturamento turnover billing gmv takings valor value usd brl eur gbp reais")
PROFITS = vocabulary("profit lucro margin margem")
UNITS = vocabulary("unit unidade qty qtd qtde quantity quantidade volume sold vendido vendida item iten peca")


def is_profit(target: str) -> bool:
    """Whether its name says that the costs are already taken off."""
    return Name(target).has(PROFITS)


def is_named_as_revenue(target: str) -> bool:
    return Name(target).has(REVENUES) or any(sign in target for sign in "$€£")


def without_units(formula: Formula, price: str) -> Formula | None:
    """Of a product of `price`, units and perhaps a discount or a tax, all but the units."""
    if formula.offset or not any(price in each.columns and each.power == 1 for each in formula.factors):
        return None
    others = [each for each in formula.factors if each.is_bare and each.power == 1 and price not in each.columns]
    units = others if len(others) == 1 else [each for each in others if Name(each.columns[0]).has(UNITS)]
    if len(units) != 1:
        return None
    return replace(formula, factors=tuple(each for each in formula.factors if each is not units[0]))


def known_unit_revenue(problem: Problem, price: str) -> Formula | None:
    """What one unit adds to the target, where the table's own formulas tell."""
    for formula in once(find_formulas, problem):
        if formula.column == problem.target and (found := without_units(formula, price)):
            return found
        powers = {each.columns[0]: each.power for each in formula.factors if each.is_bare}
        is_ratio = len(formula.factors) == 2 and sorted(powers.values()) == [-1, 1] and not formula.offset
        if formula.column == price and is_ratio and powers.get(problem.target) == 1:  # price = revenue / units
            return Formula(problem.target, (Factor(((price, 1),)),), 1 / formula.scale)
    return None


def unit_revenue(problem: Problem, price: str) -> Formula:
    """What one unit adds to the target: by the table's formula, or else just its price."""
    return once(known_unit_revenue, problem, price) or Formula(problem.target, (Factor(((price, 1),)),))
