import pandas as pd
from sklearn.linear_model import Lasso
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

data = pd.read_csv("Hitters.csv").dropna()
X = pd.get_dummies(data.drop(columns="Salary"), drop_first=True)
X_train, X_test, y_train, y_test = train_test_split(X, data["Salary"], random_state=3)

# en: Standardise, and choose λ (alpha) by cross-validation inside the training set.
# pt: Padronize e escolha λ (alpha) por validação cruzada dentro da base de treino.
model = make_pipeline(StandardScaler(), Lasso(max_iter=100_000))
grid = {"lasso__alpha": [1, 3, 10, 30, 100]}
folds = KFold(10, shuffle=True, random_state=3)
search = GridSearchCV(model, grid, cv=folds, scoring="neg_root_mean_squared_error").fit(X_train, y_train)

# en: The coefficients that LASSO keeps, per standard deviation. Then the test, once.
# pt: Os coeficientes que o LASSO mantém, por desvio padrão. Depois, o teste, uma única vez.
lasso = search.best_estimator_[-1]
print(pd.Series(lasso.coef_, X.columns)[lasso.coef_ != 0].round(1).to_string())
print(f"lambda {lasso.alpha}, test RMSE {root_mean_squared_error(y_test, search.predict(X_test)):.0f}")
# -> lambda 30, test RMSE 379
