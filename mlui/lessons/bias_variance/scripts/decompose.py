import numpy as np
import pandas as pd
from numpy.polynomial import Chebyshev
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

# settings

# en: Sample 0 holds the true function, at the places where the error is measured.
# pt: A amostra 0 traz a função verdadeira, nos pontos em que o erro é medido.
data = pd.read_csv("data.csv")
truth = data[data["sample"] == 0]
samples = data[data["sample"] > 0].groupby("sample")


def predictions(rows):
    if model == "polynomial":
        return Chebyshev.fit(rows["x"], rows["y"], level)(truth["x"])
    if model == "knn":
        return KNeighborsRegressor(level).fit(rows[["x"]], rows["y"]).predict(truth[["x"]])
    # en: A column for each tree says how many times it uses each observation.
    # pt: Uma coluna por árvore diz quantas vezes ela usa cada observação.
    tree = DecisionTreeRegressor(max_depth=level)
    x = rows[["x"]].to_numpy()
    new_x = truth[["x"]].to_numpy()
    counts = rows.filter(like="tree_").to_numpy().T
    return np.mean([tree.fit(x, rows["y"], times).predict(new_x) for times in counts], axis=0)


fits = np.array([predictions(rows) for _, rows in samples])
mean_fit = fits.mean(axis=0)
print("bias_squared:", np.mean((mean_fit - truth["y"]) ** 2))
print("variance:", np.mean((fits - mean_fit) ** 2))
