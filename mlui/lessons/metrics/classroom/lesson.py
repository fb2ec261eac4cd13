import pandas as pd
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

# en: Learn on the first 5,000 card holders, and score on the other 5,000. C=1e9 all but removes the penalty.
# pt: Treine com os primeiros 5.000 clientes e avalie nos outros 5.000. C=1e9 praticamente elimina a penalização.
data = pd.read_csv("Default.csv")
train, test = data[:5000], data[5000:]
model = LogisticRegression(C=1e9, solver="newton-cholesky", tol=1e-8).fit(train[["balance"]], train["default"])
probability = model.predict_proba(test[["balance"]])[:, 1]
observed = test["default"] == "Yes"

# en: Accuracy, precision and recall depend on the threshold. AUC does not.
# pt: A acurácia, a precisão e a sensibilidade dependem do ponto de corte. A AUC não.
for threshold in [0.5, 0.2]:
    predicted = probability >= threshold
    accuracy = metrics.accuracy_score(observed, predicted)
    precision = metrics.precision_score(observed, predicted)
    recall = metrics.recall_score(observed, predicted)
    print(f"{threshold} {accuracy:.2f} {precision:.2f} {recall:.2f}")
print(f"AUC {metrics.roc_auc_score(observed, probability):.2f}")
# -> 0.5 0.97 0.68 0.34
# -> 0.2 0.96 0.39 0.61
# -> AUC 0.94
