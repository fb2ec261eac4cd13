import numpy as np
import pandas as pd

# settings

data = pd.read_csv("data.csv")


# en: How mixed the target is in one group: mean squared error, entropy or Gini.
# pt: Quanto a resposta varia em um grupo: erro quadrático médio, entropia ou Gini.
def impurity(y):
    if target_is_number:
        return np.var(y)
    shares = y.value_counts(normalize=True)
    return -(shares * np.log2(shares)).sum() if use_entropy else 1 - (shares**2).sum()


# en: After a cut, each side counts by its number of rows.
# pt: Depois do corte, cada lado pesa conforme seu número de observações.
def impurity_after(cut):
    left = data["y"][data["x"] <= cut]
    right = data["y"][data["x"] > cut]
    return (len(left) * impurity(left) + len(right) * impurity(right)) / len(data)


values = np.unique(data["x"])
best = min((values[:-1] + values[1:]) / 2, key=impurity_after)

print("cut:", best)
print("gain:", impurity(data["y"]) - impurity_after(best))
