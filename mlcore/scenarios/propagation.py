"""What formulas imply for a change: which columns are tied to the target, and which are recomputed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum

from mlcore import names
from mlcore.checks.formula import Formula
from mlcore.names import Name, vocabulary
from mlcore.notes import InputError, Note

RESULTS = names.RESULTS | vocabulary(
    "qty qtd qtde quantity quantidade volume sold vendido vendida order pedido customer cliente visit visita click "
    "clique conversion conversao transaction transacao"
)
PRICES = names.PRICES | vocabulary(
    "cost custo discount desconto tax imposto fee taxa tarifa fare rate markup unitario cambio"
)
SIZES = vocabulary("area sqft m2 size tamanho kg weight peso height altura population populacao capacity capacidade")


class Kind(IntEnum):
    """What a column's name suggests, from the likeliest to respond to a lever to the least likely."""

    RESULT = 0
    UNKNOWN = 1
    PRICE = 2
    SIZE = 3


def kind_by_name(column: str) -> Kind:
    name = Name(column)
    if name.has(PRICES):
        return Kind.RESULT if "total" in name.words else Kind.PRICE
    if name.has(RESULTS):
        return Kind.RESULT
    return Kind.SIZE if name.has(SIZES) and not name.has(names.RATES - SIZES) else Kind.UNKNOWN


def made_from(columns: Collection[str], formulas: Sequence[Formula], alone: bool = False) -> set[str]:
    """These columns and all that is computed from them, or from them `alone`."""
    found = set(columns)
    for formula in formulas:
        if found.issuperset(formula.inputs) if alone else found.intersection(formula.inputs):
            found.add(formula.column)
    return found


def responding(formula: Formula, free: list[str], levers: Collection[str], moved: set[str]) -> list[str]:
    """Of a formula's `free` members, those that cannot stay as they are when another member responds to the levers."""
    kinds = {name: kind_by_name(name) for name in free}
    if formula.column in free:
        # An average price is computed from revenue and units, but it is they that respond.
        is_average_price = kinds[formula.column] == Kind.PRICE and Kind.RESULT in kinds.values()
        if formula.is_sum or not is_average_price:
            return [formula.column]
    if formula.is_sum:
        return free
    likely = [name for name in free if kinds[name] == Kind.RESULT]
    likely += [name for name in free if kinds[name] == Kind.UNKNOWN and name not in moved]
    if likely or any(kind_by_name(name) == Kind.RESULT for name in formula.members if name in levers):
        return likely
    # Something must respond: of a house's price per m² and its area, the first.
    return sorted((name for name in free if name not in moved), key=kinds.__getitem__)[:1]


def tied_to(
    causes: Sequence[str], formulas: Sequence[Formula], levers: Collection[str], fixed: Collection[str]
) -> dict[str, Note]:
    """The columns that a formula ties to one of `causes`, which respond to the levers in a way that is not known."""
    pinned = {*made_from(levers, formulas, alone=True), *fixed}
    moved = made_from(levers, formulas)
    reasons = {}
    queue = list(causes)
    waiting = [formula for formula in formulas if formula.column not in fixed]
    for cause in queue:
        for formula in [each for each in waiting if cause in each.members]:
            waiting.remove(formula)
            if formula.column in queue and not formula.is_sum and set(formula.inputs).intersection(queue):
                continue  # one factor responds already, which accounts for the product
            free = [name for name in formula.members if name not in pinned and name not in queue]
            for name in responding(formula, free, levers, moved):
                reasons[name] = Note("roles.tied", column=name, cause=cause, formula=formula)
                queue.append(name)
    return reasons


@dataclass(frozen=True)
class Step:
    """A formula gives new values to `columns`: to its own column, or to some of its inputs."""

    formula: Formula
    columns: tuple[str, ...]

    @property
    def is_forward(self) -> bool:
        return self.columns == (self.formula.column,)


def absorbing(formula: Formula, free: list[str]) -> tuple[str, ...]:
    """The inputs that move to give a formula's column a chosen value: a total's parts, or one factor of a product."""
    if formula.is_sum:
        weights = dict(formula.factors[0].weights)
        return tuple([name for name in free if weights[name] > 0] or free)
    places = {name: [factor for factor in formula.factors if name in factor.columns] for name in free}

    def reluctance(name: str) -> tuple[bool, bool, bool]:
        factor = places[name][0]
        return not factor.is_bare, kind_by_name(name) != Kind.PRICE, factor.power < 0

    return tuple(sorted((name for name in free if len(places[name]) == 1), key=reluctance)[:1])


def plan_steps(formulas: Sequence[Formula], levers: Collection[str], fixed: Collection[str]) -> list[Step]:
    """The steps, in order, that make every formula hold again after the levers change."""
    pinned = {*levers, *fixed}
    moved = set(levers)
    steps = []

    def go_forward(changed: Collection[str]) -> None:
        stale = set(changed)
        for formula in formulas:
            if formula.column not in pinned and stale.intersection(formula.inputs):
                steps.append(Step(formula, (formula.column,)))
                stale.add(formula.column)
        moved.update(stale)

    go_forward(levers)
    for formula in reversed(formulas):
        if formula.column not in pinned or not moved.intersection(formula.members):
            continue
        columns = absorbing(formula, [name for name in formula.inputs if name not in pinned | moved])
        stuck = [name for name in formula.members if name in fixed]
        if columns:
            steps.append(Step(formula, columns))
            pinned.update(columns)
            go_forward(columns)
        elif stuck and len(moved.intersection(formula.members)) == 1:  # two that move may offset each other
            raise InputError("roles.cannot_stay", columns=stuck, formula=formula)
    return steps
