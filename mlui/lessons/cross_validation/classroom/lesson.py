import pandas as pd
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# en: Set the test set aside before anything else.
# pt: Antes de tudo, separe a base de teste.
data = pd.read_csv("Hitters.csv").dropna()
X = data[["Years", "Hits", "Walks", "CRBI"]]
X_train, X_test, y_train, y_test = train_test_split(X, data["Salary"], random_state=1)

# en: Choose k by five-fold cross-validation. In a pipeline, each fold does its own standardising.
# pt: Escolha k por validação cruzada com cinco folds. No pipeline, cada fold faz a sua padronização.
model = make_pipeline(StandardScaler(), KNeighborsRegressor())
grid = {"kneighborsregressor__n_neighbors": [1, 5, 10, 20, 50]}
folds = KFold(5, shuffle=True, random_state=1)
search = GridSearchCV(model, grid, cv=folds, scoring="neg_root_mean_squared_error").fit(X_train, y_train)
print(f"k {search.best_estimator_[-1].n_neighbors}, CV RMSE {-search.best_score_:.0f}")

# en: The winner has been refitted on the whole training set. Test it once.
# pt: O vencedor já foi reajustado com toda a base de treino. Teste-o uma única vez.
print(f"test RMSE {root_mean_squared_error(y_test, search.predict(X_test)):.0f}")
# -> k 5, CV RMSE 304
# -> test RMSE 290
