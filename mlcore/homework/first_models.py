"""The exercises on the introduction, lines, descent, the logistic curve and neighbours."""

import math
from fractions import Fraction

from mlcore.homework.cases import (
    Case,
    Dice,
    cross_products,
    least_squares,
    lowest,
    mean,
    numbered,
    outcomes,
    residuals_of,
    scattered,
    spread,
)


def moved_budget(dice: Dice) -> Case | None:
    budgets = dice.rolls(3, 30, 90)
    slopes = [Fraction(each, 100) for each in dice.rolls(3, 5, 95)]
    base = dice.roll(10, 50)
    amount = 5 * dice.roll(3, 6)
    if len(set(slopes)) < 3 or max(slopes) - min(slopes) < Fraction(2, 5):
        return None
    before = base + sum(slope * budget for slope, budget in zip(slopes, budgets, strict=True))
    table = {"medium": ["tv", "radio", "newspaper"], "budget": budgets, "parameter": slopes}
    working = {"before": before, "most": max(slopes), "least": min(slopes)}
    return Case(table, {"base": base, "amount": amount}, before + amount * (max(slopes) - min(slopes)), working)


def three_sets(dice: Dice) -> Case | None:
    contracts = dice.rolls(3, 60, 400)
    test = 5 * dice.roll(3, 6)
    validation = 5 * dice.roll(3, 6)
    rest = sum(contracts) * Fraction(100 - test, 100)
    train = rest * Fraction(100 - validation, 100)
    if rest.denominator > 1 or train.denominator > 1:
        return None
    table = {"branch": numbered(3), "contracts": contracts}
    return Case(table, {"test": test, "validation": validation}, train, {"total": sum(contracts), "rest": rest})


def rounded_line(x: list[int], y: list[int], digits: int) -> dict[str, Fraction]:
    a, b = least_squares(x, y)
    return {"a": round(a, digits), "b": round(b, digits)}


def largest_residual(dice: Dice) -> Case | None:
    x, y = scattered(dice, 6)
    line = rounded_line(x, y, 2)
    residuals = residuals_of(x, y, **line)
    worst = lowest([-abs(each) for each in residuals], lead=Fraction(3, 10))
    if worst is None or line["b"] <= 0:
        return None
    return Case({"x": x, "y": y}, line, residuals[worst], {"residuals": residuals, "x": x[worst]})


def impossible_probability(dice: Dice) -> Case:
    x, y = outcomes(dice, 8)
    line = rounded_line(x, y, 3)
    return Case({"x": x, "y": y}, line, (1 - line["a"]) / line["b"], {})


def slope(dice: Dice) -> Case | None:
    x, y = scattered(dice, 6)
    _, b = least_squares(x, y)
    working = {"x_mean": mean(x), "y_mean": mean(y), "products": cross_products(x, y), "squares": spread(x)}
    return Case({"x": x, "y": y}, {}, b, working) if b > Fraction(1, 2) else None


def r_squared(dice: Dice) -> Case | None:
    x, y = scattered(dice, 6)
    line = rounded_line(x, y, 2)
    residuals = residuals_of(x, y, **line)
    rss = sum(each**2 for each in residuals)
    if line["b"] <= 0 or not spread(y) / 10 < rss < spread(y) * 7 / 10:
        return None
    working = {"residuals": residuals, "rss": rss, "y_mean": mean(y), "tss": spread(y)}
    return Case({"x": x, "y": y}, line, 1 - rss / spread(y), working)


def descent_step(dice: Dice) -> Case | None:
    x, y = scattered(dice, 5, widest=8)
    a = dice.roll(0, 4)
    b = dice.roll(1, 2)
    rate = Fraction(dice.roll(1, 3), 100)
    residuals = residuals_of(x, y, a, b)
    gradient = -2 * mean([each * residual for each, residual in zip(x, residuals, strict=True)])
    if rate * gradient > -Fraction(1, 2):
        return None
    working = {"residuals": residuals, "gradient": gradient}
    return Case({"x": x, "y": y}, {"a": a, "b": b, "rate": rate}, b - rate * gradient, working)


def s_curve(dice: Dice) -> dict[str, Fraction]:
    return {"a": Fraction(-dice.roll(10, 30), 10), "b": Fraction(dice.roll(15, 40), 100)}


def probabilities(x: list[int], a: Fraction, b: Fraction) -> list[float]:
    return [1 / (1 + math.exp(-(a + b * each))) for each in x]


def logistic_step(dice: Dice) -> Case:
    x, y = outcomes(dice, 6)
    start = {"a": Fraction(-dice.roll(25, 35), 10), "b": Fraction(dice.roll(1, 5), 100)}
    rate = Fraction(dice.roll(5, 15), 100)
    chances = probabilities(x, **start)
    gradient = mean([(p - observed) * each for each, observed, p in zip(x, y, chances, strict=True)])
    working = {"chances": chances, "gradient": gradient}
    return Case({"x": x, "y": y}, start | {"rate": rate}, start["b"] - rate * gradient, working)


def log_loss(dice: Dice) -> Case:
    x, y = outcomes(dice, 6)
    curve = s_curve(dice)
    chances = probabilities(x, **curve)
    losses = [-math.log(p if observed else 1 - p) for observed, p in zip(y, chances, strict=True)]
    return Case({"x": x, "y": y}, curve, mean(losses), {"chances": chances, "losses": losses})


def odds_ratio(dice: Dice) -> Case:
    x, y = outcomes(dice, 8)
    curve = s_curve(dice)
    rise = curve["b"] * (x[5] - x[2])
    return Case({"x": x, "y": y}, curve | {"low": x[2], "high": x[5]}, math.exp(rise), {"rise": rise})


def neighbour_average(dice: Dice) -> Case | None:
    x = dice.distinct(10, 1, 40)
    y = dice.rolls(10, 2, 30)
    at = dice.roll(8, 32)
    k = dice.roll(3, 4)
    order = sorted(range(len(x)), key=lambda row: abs(x[row] - at))
    if at in x or abs(x[order[k - 1]] - at) == abs(x[order[k]] - at):
        return None
    targets = [y[row] for row in order[:k]]
    working = {"places": [x[row] for row in order[:k]], "targets": targets}
    return Case({"x": x, "y": y}, {"at": at, "k": k}, mean(targets), working)


def standardised_distance(dice: Dice) -> Case | None:
    weights = dice.rolls(6, 52, 95)
    heights = [Fraction(each, 100) for each in dice.rolls(6, 155, 192)]
    weight = dice.roll(62, 85)
    height = Fraction(dice.roll(162, 185), 100)
    weight_sd = dice.roll(10, 14)
    height_sd = Fraction(dice.roll(8, 11), 100)
    gaps = [(w - weight, h - height) for w, h in zip(weights, heights, strict=True)]
    squares = [Fraction(across, weight_sd) ** 2 + (up / height_sd) ** 2 for across, up in gaps]
    nearest = lowest(squares, lead=Fraction(1, 10))
    raw = lowest([across**2 + up**2 for across, up in gaps])
    if nearest is None or raw is None or nearest == raw or squares[nearest] < Fraction(1, 10):
        return None
    given = {"weight": weight, "height": height, "weight_sd": weight_sd, "height_sd": height_sd}
    distances = [math.sqrt(each) for each in squares]
    working = {"distances": distances, "nearest": nearest + 1, "raw": raw + 1}
    return Case({"person": numbered(6), "weight": weights, "height": heights}, given, distances[nearest], working)
