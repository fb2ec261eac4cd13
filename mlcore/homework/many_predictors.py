"""The exercises on subset selection and regularisation."""

from fractions import Fraction
from itertools import accumulate, combinations

from mlcore.homework.cases import Case, Dice, cross_products, lowest, mean, numbered, scattered, spread, tenths


def forward_stepwise(dice: Dice) -> Case | None:
    rss = {name: dice.roll(600, 900) for name in "ABCD"}
    for size in (2, 3):
        for names in combinations("ABCD", size):
            smaller = min(rss["+".join(part)] for part in combinations(names, size - 1))
            rss["+".join(names)] = smaller - dice.roll(10, 250)
    if len(set(rss.values())) < len(rss):
        return None
    path = []
    chosen: list[str] = []
    for _ in range(3):
        candidates = ["+".join(sorted([*chosen, name])) for name in "ABCD" if name not in chosen]
        path.append(min(candidates, key=rss.__getitem__))
        chosen = path[-1].split("+")
    if rss[path[-1]] == min(rss.values()):  # best subset would give the same answer
        return None
    working = {"first": path[0], "second": path[1], "third": path[2], "best": min(rss.values())}
    return Case({"predictors": list(rss), "rss": list(rss.values())}, {}, rss[path[-1]], working)


def lowest_cp(dice: Dice) -> Case | None:
    rows = dice.roll(30, 60)
    variance = dice.roll(6, 12)
    gains = sorted(dice.roll(1, 4 * 2**step) for step in range(6))
    rss = list(accumulate([variance * (rows - 8), *gains]))[::-1]
    sizes = numbered(7)
    cp = [Fraction(each + 2 * size * variance, rows) for size, each in zip(sizes, rss, strict=True)]
    best = lowest(cp, lead=Fraction(1, 5))
    if best is None or best in (0, 6):
        return None
    return Case(
        {"size": sizes, "rss": rss}, {"rows": rows, "variance": variance}, cp[best], {"cp": cp, "size": best + 1}
    )


def one_standard_error(dice: Dice) -> Case | None:
    first = dice.roll(2, 30)
    penalties = [Fraction(first * 2**step, 100) for step in range(8)]
    bottom = dice.roll(1, 3)
    floor = dice.roll(150, 400)
    errors = [floor + 2 * (step - bottom) ** 2 + dice.roll(0, 3) for step in range(8)]
    margins = dice.rolls(8, 5, 36)
    best = lowest(errors)
    if best is None:
        return None
    limit = errors[best] + margins[best]
    chosen = max(step for step in range(8) if errors[step] <= limit)
    if chosen in (best, 7) or limit in errors:
        return None
    table = {"penalty": penalties, "cv": tenths(errors), "standard_error": tenths(margins)}
    working = {"best": penalties[best], "least": table["cv"][best], "limit": Fraction(limit, 10)}
    return Case(table, {}, penalties[chosen], working)


def ridge_slope(dice: Dice) -> Case | None:
    x, y = scattered(dice, 5)
    penalty = dice.roll(10, 80)
    products = cross_products(x, y)
    if products < spread(x):
        return None
    working = {"x_mean": mean(x), "y_mean": mean(y), "products": products, "squares": spread(x)}
    working["plain"] = products / spread(x)
    return Case({"x": x, "y": y}, {"penalty": penalty}, products / (spread(x) + penalty), working)
