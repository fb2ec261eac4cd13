import pandas as pd

# settings

# en: Each contest is one random split. Its candidates are already fitted, and are listed in the order tried.
# pt: Cada disputa é uma divisão aleatória. Os candidatos já foram ajustados e estão na ordem em que são testados.
data = pd.read_csv("data.csv")
candidates = data[data["order"] <= tried]

# en: The winner of a contest has the lowest validation error. Its test error had no say.
# pt: Vence a disputa quem tem o menor erro de validação. O erro de teste não influi na escolha.
winners = candidates.loc[candidates.groupby("contest")["validation"].idxmin()]

print("validation_rmse:", winners["validation"].median())
print("test_rmse:", winners["test"].median())
