"""What names suggest about a decision. They only choose what is offered first, and never change an estimate."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from mlcore import names
from mlcore.effects.values import read_column
from mlcore.memo import once
from mlcore.names import Name, vocabulary, words
from mlcore.problem import Problem
from mlcore.scenarios.revenue import is_named_as_revenue, is_profit, known_unit_revenue

PRICES = vocabulary("price preco fee tarifa fare mensalidade premium charge")
PER_UNIT, VALUES = vocabulary("unit unitario"), vocabulary("value valor vl vlr")
COSTS = vocabulary("cost custo cogs cmv")
CHOICES = vocabulary(
    "discount desconto rebate coupon cupom promo promotion promocao offer oferta ad advertising marketing "
    "propaganda publicidade anuncio midia media spend gasto budget orcamento verba investimento tv radio newspaper "
    "jornal search social display email campaign campanha plan plano contract contrato staff equipe bonus "
    "commission comissao shipping frete support suporte training treinamento dose"
)
OF_OTHERS = vocabulary("competitor competition rival concorrente concorrencia market mercado fuel oil total")
SETBACKS = vocabulary(
    "churn churned default defaulted fraud fraude attrition exited failed failure canceled cancelled cancel left "
    "late lost died death returned bad cancelou cancelado cancelamento inadimplente inadimplencia atrasou atraso "
    "evasao evadiu obito saiu perdido falha ruim"
)
LOSSES = COSTS | vocabulary("loss losses perda prejuizo expense despesa claim sinistro waste defect defeito")
GRADES = (
    "none never nenhum nenhuma nunca",
    "low small poor bad short weak cold baixo baixa pequeno pequena ruim fraco fraca frio bronze basic basico",
    "medium mid middle moderate average fair normal neutral medio media moderado moderada regular silver prata",
    "high large big good long strong hot alto alta grande bom boa forte quente gold ouro premium",
    "excellent critical excelente otimo otima critico critica platinum platina",
)


def is_lever(name: str) -> bool:
    """Whether a business usually sets this column itself."""
    return (is_price(name) or Name(name).has(CHOICES)) and not Name(name).has(OF_OTHERS)


def is_price(name: str) -> bool:
    """“Valor unitário” is one, and “custo unitário” is not."""
    return Name(name).has(PRICES) or (Name(name).has(PER_UNIT) and Name(name).has(VALUES))


def price_of(problem: Problem) -> str | None:
    """The predictor that looks like the table's own price."""
    prices = (name for name in problem.schema.numbers if is_lever(name) and is_price(name))
    return min(prices, key=lambda name: len(Name(name).words), default=None)


def price_in_target(problem: Problem) -> str | None:
    """The price, where the target is revenue: by a formula of the table, or else by its name."""
    price = price_of(problem)
    if price is None or problem.classes or is_profit(problem.target):
        return None
    return price if is_named_as_revenue(problem.target) or once(known_unit_revenue, problem, price) else None


def worth_of(problem: Problem) -> str | None:
    """The column by which the target is multiplied to give revenue, unless the target is money already."""
    is_money = is_profit(problem.target) or Name(problem.target).has(LOSSES | names.PRICES)
    return None if is_money or price_in_target(problem) else price_of(problem)


def unit_cost_of(problem: Problem) -> str | None:
    """A predictor that is named as a cost, and mostly lies below the price."""
    if (price := worth_of(problem) or price_in_target(problem)) is None:
        return None
    costs = (name for name in problem.schema.numbers if Name(name).has(COSTS) and not Name(name).has(CHOICES))
    prices = read_column(problem, price)[1]
    return next((name for name in costs if np.mean(read_column(problem, name)[1] < prices) > 0.8), None)


def is_unwelcome(target: str, label: str | None) -> bool:
    """Whether more of the target, or of its class `label`, is bad news.

    >>> is_unwelcome("churned", "yes"), is_unwelcome("churned", "no"), is_unwelcome("status", "cancelled")
    (True, False, True)
    """
    if label is None:
        return Name(target).has(LOSSES)
    said = set(words(label))
    if said & names.YES:
        return Name(target).has(SETBACKS | LOSSES)
    return bool(said & SETBACKS) and not said & names.NO


def natural_order(labels: Iterable[Any]) -> list[Any]:
    """From low to high where all are grades, and otherwise with text first, in `reading_order`.

    >>> natural_order(["high", "low", "medium", "very low"])
    ['very low', 'low', 'medium', 'high']
    """

    def grade(label: Any) -> float | None:
        said = set(words(str(label)))
        rank = next((rank for rank, line in enumerate(GRADES) if said & vocabulary(line)), None)
        return rank if rank is None or said.isdisjoint({"very", "muito"}) else rank + (rank - 2) / 2

    given = list(labels)
    grades = [grade(label) for label in given]
    if None not in grades:
        return [given[place] for place in np.argsort(np.array(grades), kind="stable")]
    texts = [label for label in given if isinstance(label, str)]
    return [*sorted(texts, key=reading_order), *(label for label in given if not isinstance(label, str))]


def reading_order(label: str) -> list[str | float]:
    """A key by which “shop 2” comes before “shop 10”."""
    parts = re.split(r"(^-?\d+\.\d+$|^-\d+$|\d+)", label)
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]
