import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

# settings

data = pd.read_csv("data.csv")
x = data[["x"]]
y = data["y"]

# en: Start from the mean. Each tree is fitted to the residuals, and a fraction of it is added.
# pt: Comece pela média. Cada árvore é ajustada aos resíduos, e soma-se uma fração dela.
prediction = np.full(len(y), y.mean())
for _ in range(rounds):
    tree = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(x, y - prediction)
    prediction = prediction + rate * tree.predict(x)

print("train_rmse:", np.sqrt(np.mean((y - prediction) ** 2)))
