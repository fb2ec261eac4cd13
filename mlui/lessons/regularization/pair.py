"""Ridge on four observations of two correlated predictors, in numbers that can be checked by hand."""

import numpy as np
import pandas as pd

# Four students' hours of reading and of exercises, and their marks. Each is a difference from the class mean.
STUDENTS = pd.DataFrame({"reading": [-3, -2, 2, 3], "exercises": [-2, -3, 3, 2], "mark": [-7, -3, 3, 7]})
PREDICTORS = ["reading", "exercises"]


def ridge(strength: float) -> dict[str, float]:
    """The two coefficients that minimise RSS + λ Σβ², where λ is the `strength`, and the parts of that cost."""
    x = STUDENTS[PREDICTORS].to_numpy()
    y = STUDENTS["mark"].to_numpy()
    slopes = np.linalg.solve(x.T @ x + strength * np.eye(2), x.T @ y)  # (X'X + λI) β = X'y
    rss = np.sum((y - x @ slopes) ** 2)
    penalty = strength * np.sum(slopes**2)
    values = {"reading": slopes[0], "exercises": slopes[1], "rss": rss, "penalty": penalty, "cost": rss + penalty}
    return {name: round(float(value), 9) for name, value in values.items()}
