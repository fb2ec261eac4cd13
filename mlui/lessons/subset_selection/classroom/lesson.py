import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

data = pd.read_csv("Hitters.csv").dropna()
X = pd.get_dummies(data.drop(columns="Salary"), drop_first=True)
y = data["Salary"]


def rss(columns):
    return np.sum((y - LinearRegression().fit(X[columns], y).predict(X[columns])) ** 2)


# en: Forward selection: add the predictor that lowers RSS most. BIC charges for each one, and is lowest at six.
# pt: Seleção forward: entra a variável que mais reduz a SQres. O BIC cobra por cada uma e é mínimo com seis.
chosen = []
for size in range(1, 9):
    chosen.append(min(X.columns.difference(chosen), key=lambda new: rss([*chosen, new])))
    bic = len(y) * np.log(rss(chosen) / np.sum((y - y.mean()) ** 2)) + (size + 1) * np.log(len(y))
    print(f"{size} {chosen[-1]} {bic:.1f}")
# -> 6 Walks -147.9
# -> 7 CWalks -144.8
# -> 8 CRuns -147.4
