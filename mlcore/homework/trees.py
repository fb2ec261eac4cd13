"""The exercises on trees, forests and boosting."""

from fractions import Fraction
from typing import Any

from mlcore.homework.cases import Case, Dice, lowest, mean, numbered, spread


def gini(classes: list[int]) -> Fraction:
    share = mean(classes)
    return 1 - share**2 - (1 - share) ** 2


def gini_gain(dice: Dice) -> Case | None:
    count = dice.roll(10, 14)
    x = dice.distinct(count, 1, 30)
    y = [int(each + dice.roll(-12, 12) > 15) for each in x]
    size = dice.roll(3, count - 3)
    left = gini(y[:size])
    right = gini(y[size:])
    after = (size * left + (count - size) * right) / count
    gain = gini(y) - after
    if gain < Fraction(1, 20) or abs(after - (left + right) / 2) < Fraction(1, 100):  # the weights must matter
        return None
    working = {"before": gini(y), "left": left, "right": right, "after": after, "size": size, "rest": count - size}
    return Case({"x": x, "y": y}, {"cut": Fraction(x[size - 1] + x[size], 2)}, gain, working)


def best_split(dice: Dice) -> Case | None:
    x = dice.distinct(6, 1, 20)
    y = [3 * row + dice.roll(1, 9) for row in range(6)]
    errors = [spread(y[:size]) + spread(y[size:]) for size in range(1, 6)]
    best = lowest(errors, lead=2)
    if best is None or errors[best] < 5:
        return None
    working = {"errors": errors, "cut": Fraction(x[best] + x[best + 1], 2)}
    return Case({"x": x, "y": y}, {}, errors[best], working)


def bagged_stump(dice: Dice, y: list[int]) -> dict[str, Any]:
    """A tree of one split, on a bootstrap sample of the rows at x = 1, 2, and so on. Its leaves have one decimal."""
    sample = sorted(dice.rolls(len(y), 1, len(y)))
    targets = [y[x - 1] for x in sample]
    sizes = [size for size in range(1, len(y)) if sample[size - 1] < sample[size]]
    if not sizes:
        return bagged_stump(dice, y)
    # The split with the least squared error has the greatest Σ (a leaf's sum)² / (its size).
    size = max(sizes, key=lambda n: Fraction(sum(targets[:n]) ** 2, n) + Fraction(sum(targets[n:]) ** 2, len(y) - n))
    return {
        "draws": [sample.count(x) for x in numbered(len(y))],
        "cut": Fraction(sample[size - 1] + sample[size], 2),
        "left": round(mean(targets[:size]), 1),
        "right": round(mean(targets[size:]), 1),
    }


def out_of_bag(dice: Dice) -> Case | None:
    y = [3 * row + dice.roll(10, 24) for row in range(9)]
    at = dice.roll(3, 7)
    trees = [bagged_stump(dice, y) for _ in range(8)]
    draws = [tree["draws"][at - 1] for tree in trees]
    predictions = [tree["left"] if at <= tree["cut"] else tree["right"] for tree in trees]
    unseen = [predicted for predicted, times in zip(predictions, draws, strict=True) if times == 0]
    if not 3 <= len(unseen) <= 4 or abs(mean(unseen) - mean(predictions)) < 1:
        return None
    table = {"tree": numbered(8), "prediction": predictions, "draws": draws}
    given = {"at": at, "observed": y[at - 1]}
    scene = {"x": numbered(9), "y": y, "trees": trees}
    return Case(table, given, y[at - 1] - mean(unseen), {"unseen": unseen, "mean": mean(unseen)}, scene)


def forest_variance(dice: Dice) -> Case | None:
    trees = 5 * dice.roll(1, 5)
    correlations = [Fraction(each, 100) for each in dice.distinct(4, 10, 70)]
    variances = dice.distinct(4, 20, 90)[::-1]
    pairs = zip(correlations, variances, strict=True)
    totals = [rho * variance + (1 - rho) * variance / trees for rho, variance in pairs]
    best = lowest(totals, lead=1)
    if best is None or best == 3:
        return None
    table = {"mtry": [1, 2, 4, 8], "variance": variances, "correlation": correlations}
    return Case(table, {"trees": trees}, totals[best], {"totals": totals, "mtry": 2**best})


def two_rounds(dice: Dice) -> Case | None:
    x = dice.distinct(6, 1, 20)
    y = [4 * row + dice.roll(1, 9) for row in range(6)]
    rate = Fraction(dice.roll(3, 8), 10)
    size = dice.roll(2, 3)
    # The last row is to the right of both cuts, and so is every row that shares its second leaf.
    start = mean(y)
    first = mean(y[size:]) - start
    middle = start + rate * first
    second = mean(y[4:]) - middle
    if abs(second) < 2:
        return None
    given = {"rate": rate, "cut": Fraction(x[size - 1] + x[size], 2), "next_cut": Fraction(x[3] + x[4], 2), "at": x[5]}
    working = {"start": start, "first": first, "middle": middle, "second": second}
    return Case({"x": x, "y": y}, given, middle + rate * second, working)


def adaboost_weight(dice: Dice) -> Case | None:
    shares = dice.rolls(5, 5, 28)
    weights = [Fraction(each, 100) for each in (*shares, 100 - sum(shares))]
    size = dice.roll(2, 4)
    wrong = dice.distinct(2, 0, 5)
    y = [int((row >= size) != (row in wrong)) for row in range(6)]
    # The weighted error of each tree that predicts 1 from some row on. Its mirror image has the rest of the weight.
    errors = [sum(weights[row] for row in range(6) if y[row] != (row >= first)) for first in range(6)]
    error = errors[size]
    is_best = lowest([min(each, 1 - each) for each in errors]) == size
    if min(weights) < Fraction(4, 100) or error > Fraction(2, 5) or not is_best:
        return None
    factor = (1 - error) / error
    total = error * factor + 1 - error
    row = wrong[dice.roll(0, 1)]
    working = {"error": error, "factor": factor, "raised": weights[row] * factor, "total": total}
    given = {"cut": size + Fraction(1, 2), "at": row + 1}
    return Case({"x": numbered(6), "y": y, "row_weight": weights}, given, working["raised"] / total, working)
