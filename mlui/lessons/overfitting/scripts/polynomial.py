import pandas as pd
from numpy.polynomial import Chebyshev
from sklearn.metrics import root_mean_squared_error

# settings

data = pd.read_csv("data.csv")
train = data[data["part"] == "train"]
validation = data[data["part"] == "validation"]

# en: Least squares. Chebyshev's basis gives the same curve as 1, x, x², ... with less rounding error.
# pt: Mínimos quadrados. A base de Chebyshev dá a mesma curva que 1, x, x², ... com menos erro de arredondamento.
curve = Chebyshev.fit(train["x"], train["y"], degree)

print("rmse:", root_mean_squared_error(validation["y"], curve(validation["x"])))
print("train_rmse:", root_mean_squared_error(train["y"], curve(train["x"])))
