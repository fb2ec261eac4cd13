import numpy as np
import pandas as pd
from sklearn.preprocessing import scale

# settings

data = pd.read_csv("data.csv")
x = scale(data[["x_1", "x_2"]])
y = (data["y"] - data["y"].mean()).to_numpy()
least_squares = np.linalg.lstsq(x, y)[0]

# en: Walk round the edge of the region, half a degree at a time, and keep the point with the least RSS.
# pt: Percorre a borda da região, de meio em meio grau, e fica com o ponto de menor SQres.
angles = np.linspace(0, 2 * np.pi, 721)
circle = np.column_stack([np.cos(angles), np.sin(angles)]).round(12)
for name, power in [("lasso", 1), ("ridge", 2)]:
    limit = budget * np.linalg.norm(least_squares, power)
    edge = limit * circle / np.linalg.norm(circle, power, axis=1, keepdims=True)
    first, second = min(edge, key=lambda slopes: np.sum((y - x @ slopes) ** 2))
    print(f"{name}_1: {first}\n{name}_2: {second}")
