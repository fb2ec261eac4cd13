import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

# en: 1. Split. The column `part` was drawn at random, before any fitting.
# pt: 1. Dividir. A coluna `part` foi sorteada antes de qualquer ajuste.
data = pd.read_csv("contracts.csv")
train = data[data["part"] == "train"]
validation = data[data["part"] == "validation"]
test = data[data["part"] == "test"]

# en: 2. Fit one model for each value of the hyperparameter k.
# pt: 2. Ajustar um modelo para cada valor do hiperparâmetro k.
models = [KNeighborsClassifier(k).fit(train[["instalment"]], train["late"]) for k in [1, 5, 25, 235]]

# en: 3. Choose on the validation set.
# pt: 3. Escolher com a base de validação.
best = max(models, key=lambda model: model.score(validation[["instalment"]], validation["late"]))

# en: 4. Score the chosen model once, on the test set.
# pt: 4. Avaliar o modelo escolhido uma única vez, na base de teste.
accuracy = best.score(test[["instalment"]], test["late"])
print(f"k = {best.n_neighbors}: {accuracy:.3f}")
# -> k = 25: 0.825
