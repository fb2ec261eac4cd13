import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

# settings

data = pd.read_csv("data.csv")
x = data.drop(columns="y")
classes, y = np.unique(data["y"], return_inverse=True)
weights = np.full(len(y), 1 / len(y))
votes = np.zeros((len(y), len(classes)))

for _ in range(rounds):
    predicted = DecisionTreeClassifier(max_depth=1, random_state=0).fit(x, y, weights).predict(x)
    missed = predicted != y
    error = weights[missed].sum()
    # en: A better stump has more say in the vote, and the rows that it missed gain weight.
    # pt: Um stump melhor pesa mais na votação, e as observações que ele errou ganham peso.
    say = np.log((1 - error) / error) + np.log(len(classes) - 1) if error > 0 else 1
    votes[np.arange(len(y)), predicted] += say
    weights = np.where(missed, weights * np.exp(say), weights)
    weights = weights / weights.sum()

print("rows_missed:", (votes.argmax(axis=1) != y).sum())
