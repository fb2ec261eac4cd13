import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

# settings

data = pd.read_csv("data.csv")
media = ["tv", "radio", "newspaper"]


# en: One cubic curve for each medium, with budgets in hundreds.
# pt: Uma curva cúbica para cada mídia, com as verbas em centenas.
def terms(table):
    return np.column_stack([(table[medium] / 100) ** power for medium in media for power in (1, 2, 3)])


model = LinearRegression().fit(terms(data), data["sales"])

# en: What a medium adds: the prediction with its budget, less the prediction without.
# pt: O que uma mídia acrescenta: a previsão com a verba menos a previsão sem ela.
nothing = pd.DataFrame(0, index=[0], columns=media)
for medium in media:
    spent = nothing.assign(**{medium: budget})
    gain = model.predict(terms(spent)) - model.predict(terms(nothing))
    print(f"{medium}:", gain[0])
