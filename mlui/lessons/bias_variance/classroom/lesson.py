import numpy as np
from numpy.polynomial import Polynomial

random = np.random.default_rng(1)


# en: Draw 40 points from y = 2 sin(x) + noise, fit a polynomial, and predict at x = 2.
# pt: Sorteia 40 pontos de y = 2 sen(x) + ruído, ajusta um polinômio e prevê em x = 2.
def prediction(degree):
    x = random.uniform(0, 10, 40)
    y = 2 * np.sin(x) + random.normal(0, 1, 40)
    return Polynomial.fit(x, y, degree)(2)


# en: Over many samples, the line has more bias, and degree 7 has more variance.
# pt: Em muitas amostras, a reta tem mais viés, e o grau 7 tem mais variância.
for degree in [1, 7]:
    predictions = np.array([prediction(degree) for _ in range(2000)])
    bias = predictions.mean() - 2 * np.sin(2)
    print(f"degree {degree}: bias^2 {bias**2:.2f}, variance {predictions.var():.2f}")
# -> degree 1: bias^2 1.86, variance 0.13
# -> degree 7: bias^2 0.00, variance 0.22
