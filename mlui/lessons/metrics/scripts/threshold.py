import pandas as pd
from sklearn import metrics

# settings

# en: The held-out predictions of the model. "observed" is 1 for the positive class.
# pt: As previsões do modelo nos dados de validação. "observed" vale 1 na classe positiva.
data = pd.read_csv("data.csv", float_precision="round_trip")
observed = data["observed"]
predicted = (data["probability"] >= threshold).astype(int)

print(metrics.confusion_matrix(observed, predicted))
print(f"accuracy: {metrics.accuracy_score(observed, predicted):.3f}")
print(f"recall: {metrics.recall_score(observed, predicted):.3f}")
print(f"specificity: {metrics.recall_score(observed, predicted, pos_label=0):.3f}")
print(f"kappa: {metrics.cohen_kappa_score(observed, predicted):.3f}")
if predicted.any():
    print(f"precision: {metrics.precision_score(observed, predicted):.3f}")
    print(f"f1: {metrics.f1_score(observed, predicted):.3f}")
print("auc:", metrics.roc_auc_score(observed, data["probability"]))
