import numpy as np
import pandas as pd

# settings

# en: The levels are numbered. Two classes are coded 0 and 1, and their Gini is twice their variance.
# pt: Os níveis estão numerados. Duas classes viram 0 e 1, e o Gini delas é o dobro da variância.
data = pd.read_csv("data.csv")
in_order = data.groupby("level")["y"].mean().sort_values(kind="stable").index


# en: The share of the impurity that is removed by sending the first levels left.
# pt: A fração da impureza eliminada ao mandar os primeiros níveis para a esquerda.
def gain(count):
    goes_left = data["level"].isin(in_order[:count])
    side_means = data["y"].groupby(goes_left).transform("mean")
    return np.var(side_means) / np.var(data["y"])


print("gain:", gain(levels_left))
print("best_gain:", max(gain(count) for count in range(1, len(in_order))))
