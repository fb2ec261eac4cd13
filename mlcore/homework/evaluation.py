"""The exercises on metrics, overfitting, bias and variance, and cross-validation."""

import math
from fractions import Fraction
from itertools import accumulate

from mlcore.homework.cases import Case, Dice, least_squares, lowest, mean, numbered, residuals_of, spread, tenths


def cheapest_threshold(dice: Dice) -> Case | None:
    thresholds = [Fraction(10 * place + dice.roll(0, 7), 100) for place in range(1, 9)]
    alarms = list(accumulate(dice.roll(1, 5) + step**2 for step in range(8)))[::-1]
    misses = list(accumulate(dice.roll(1, 3) + step for step in range(8)))
    miss = dice.roll(4, 15)
    alarm = dice.roll(1, 3)
    pairs = list(zip(alarms, misses, strict=True))
    costs = [alarm * alarmed + miss * missed for alarmed, missed in pairs]
    cheapest = lowest(costs)
    fewest = lowest([alarmed + missed for alarmed, missed in pairs])
    if cheapest is None or fewest is None or cheapest in (fewest, 0):
        return None
    table = {"threshold": thresholds, "alarms": alarms, "misses": misses}
    working = {"costs": costs, "least": costs[cheapest]}
    sizes = {"negatives": alarms[0] + dice.roll(60, 90), "positives": misses[-1] + dice.roll(8, 16)}
    return Case(table, {"miss": miss, "alarm": alarm}, thresholds[cheapest], working, sizes)


def f1_score(dice: Dice) -> Case | None:
    tp = dice.roll(20, 120)
    fn = dice.roll(10, 90)
    fp = dice.roll(10, 150)
    tn = dice.roll(400, 900)
    precision = Fraction(tp, tp + fp)
    recall = Fraction(tp, tp + fn)
    if abs(precision - recall) < Fraction(1, 5):  # or their plain mean would pass
        return None
    # In the order of the lesson's chart.
    table = {"observed_class": ["negative", "positive"], "called_negative": [tn, fn], "called_positive": [fp, tp]}
    counts = {"tp": tp, "fn": fn, "fp": fp, "tn": tn}
    return Case(
        table, counts, 2 * precision * recall / (precision + recall), {"precision": precision, "recall": recall}
    )


def honest_error(dice: Dice) -> Case | None:
    degrees = numbered(8)
    bottom = dice.roll(3, 6)
    train = list(accumulate([dice.roll(120, 200), *dice.rolls(7, 8, 30)]))[::-1]
    validation = [train[bottom - 1] + 40 + 9 * (each - bottom) ** 2 + dice.roll(0, 25) for each in degrees]
    test = [each + dice.roll(-25, 45) for each in validation]
    chosen = lowest(validation)
    if chosen is None or test[chosen] <= max(min(test), validation[chosen]) or test.count(test[chosen]) > 1:
        return None
    table = {"degree": degrees, "train": tenths(train), "validation": tenths(validation), "test": tenths(test)}
    working = {"degree": degrees[chosen], "least": Fraction(validation[chosen], 10)}
    return Case(table, {}, Fraction(test[chosen], 10), working)


def through(x: list[int], y: list[int], place: int) -> Fraction:
    """At a place, the polynomial that passes through every point, by Lagrange's formula."""
    weights = [math.prod(Fraction(place - other, own - other) for other in x if other != own) for own in x]
    return Fraction(sum(weight * height for weight, height in zip(weights, y, strict=True)))


def validation_error(dice: Dice) -> Case | None:
    bend = Fraction(dice.roll(0, 3), 20)
    heights = [round(15 + place + bend * (place - 8) ** 2) + dice.roll(-5, 5) for place in range(16)]
    train_x = [0, 3, 6, 9, 12, 15]
    train_y = heights[::3]
    x = [start + dice.roll(1, 2) for start in train_x[:-1]]
    y = [heights[place] for place in x]
    a, b = least_squares(train_x, train_y)
    simple = [round(a + b * place, 1) for place in x]
    flexible = [round(through(train_x, train_y, place), 1) for place in x]
    errors = [mean([(seen - said) ** 2 for seen, said in zip(y, fit, strict=True)]) for fit in (simple, flexible)]
    if lowest(errors, lead=3) is None or min(errors) < 3:
        return None
    train_error = mean([residual**2 for residual in residuals_of(train_x, train_y, a, b)])
    given = {"simple_train": round(math.sqrt(train_error), 1)}
    working = {"simple": math.sqrt(errors[0]), "flexible": math.sqrt(errors[1])}
    table = {"x": x, "y": y, "simple": simple, "flexible": flexible}
    return Case(table, given, math.sqrt(min(errors)), working, {"x": train_x, "y": train_y})


def six_fits(dice: Dice) -> tuple[int, list[int]]:
    """A true value, and the predictions for it of a biased model that was fitted to six samples."""
    truth = dice.roll(20, 40)
    bias = dice.roll(2, 6) * (2 * dice.roll(0, 1) - 1)
    return truth, [truth + bias + dice.roll(-5, 5) for _ in range(6)]


def squared_bias(dice: Dice) -> Case | None:
    truth, fits = six_fits(dice)
    bias = mean(fits) - truth
    if abs(bias) < 2 or spread(fits) < 20:
        return None
    working = {"mean": mean(fits), "bias": bias}
    return Case({"sample": numbered(6), "prediction": fits}, {"truth": truth}, bias**2, working)


def expected_error(dice: Dice) -> Case | None:
    truth, fits = six_fits(dice)
    noise = dice.roll(2, 5)
    parts = {"squared": (mean(fits) - truth) ** 2, "variance": spread(fits) / len(fits), "floor": noise**2}
    if min(parts.values()) < 3:
        return None
    table = {"sample": numbered(6), "prediction": fits}
    return Case(table, {"truth": truth, "noise": noise}, sum(parts.values()), parts | {"mean": mean(fits)})


def standard_error(dice: Dice) -> Case | None:
    errors = dice.rolls(5, 9, 28)
    if spread(errors) < 30:
        return None
    deviation = math.sqrt(spread(errors) / 4)
    working = {"mean": mean(errors), "deviation": deviation}
    return Case({"fold": numbered(5), "rmse": errors}, {}, deviation / math.sqrt(5), working)


def three_folds(dice: Dice) -> Case | None:
    y = dice.rolls(6, 2, 24)
    folds = [1, 1, 2, 2, 3, 3]
    predictions = []
    errors = []
    for start in (0, 2, 4):
        predicted = mean(y[:start] + y[start + 2 :])
        predictions.append(predicted)
        errors.append(mean([(observed - predicted) ** 2 for observed in y[start : start + 2]]))
    if mean(errors) <= spread(y) / 5:  # too near the training error, which is a sixth of the spread
        return None
    table = {"row": numbered(6), "y": y, "fold": folds}
    return Case(table, {}, mean(errors), {"predictions": predictions, "errors": errors})
