import pandas as pd
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, train_test_split
from xgboost import XGBClassifier

# en: XGBoost needs 0/1 columns for categories, but takes missing numbers as they are.
# pt: O XGBoost exige variáveis 0/1 para as categorias, mas aceita números ausentes.
credit = pd.read_csv("credit_data.csv")
X = pd.get_dummies(credit.drop(columns="Status"))
y = credit["Status"] == "bad"
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)

# en: Too few rounds underfit, and too many overfit. Cross-validation chooses, and the test set scores.
# pt: Com poucas rodadas há subajuste; com muitas, sobreajuste. A validação cruzada escolhe, e o teste avalia.
model = XGBClassifier(max_depth=4, learning_rate=0.1, n_jobs=1)
search = GridSearchCV(model, {"n_estimators": [10, 80, 400]}, scoring="neg_log_loss", cv=5)
search.fit(X_train, y_train)

print("rounds", search.best_params_["n_estimators"])
print(f"log loss {log_loss(y_test, search.predict_proba(X_test)):.2f}")
# -> rounds 80
