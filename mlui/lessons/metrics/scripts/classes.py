import numpy as np
import pandas as pd
from sklearn import metrics

# settings

# en: The held-out probabilities of the classes 1, 2, ..., in sorted order.
# pt: As probabilidades das classes 1, 2, ..., em ordem alfabética, nos dados de validação.
probabilities = pd.read_csv("data.csv", float_precision="round_trip")
observed = probabilities.pop("observed")
probabilities[f"p{favoured}"] *= weight
predicted = probabilities.to_numpy().argmax(axis=1) + 1

# en: Macro averages, which leave out a class whose score is undefined.
# pt: Médias macro, que deixam de fora a classe cuja métrica é indefinida.
macro = {"average": "macro", "zero_division": np.nan}
print(metrics.confusion_matrix(observed, predicted))
print(f"accuracy: {metrics.accuracy_score(observed, predicted):.3f}")
print(f"precision: {metrics.precision_score(observed, predicted, **macro):.3f}")
print(f"recall: {metrics.recall_score(observed, predicted, **macro):.3f}")
