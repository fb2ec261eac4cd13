import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor

cars = pd.read_csv("Auto.csv").drop(columns=["name", "origin"])
X_train, X_test, y_train, y_test = train_test_split(cars.drop(columns="mpg"), cars["mpg"], random_state=1)

# en: One deep tree, and 500 of them. max_features is mtry: the predictors drawn at each split.
# pt: Uma árvore profunda e 500 delas. max_features é o mtry: as variáveis sorteadas a cada divisão.
tree = DecisionTreeRegressor(random_state=1).fit(X_train, y_train)
forest = RandomForestRegressor(500, max_features=2, oob_score=True, random_state=1).fit(X_train, y_train)

# en: The out-of-bag RMSE needs no test set. Compare it with the forest's test RMSE.
# pt: O RMSE out-of-bag dispensa a base de teste. Compare-o com o RMSE de teste da floresta.
print(f"tree {root_mean_squared_error(y_test, tree.predict(X_test)):.1f}")
print(f"forest {root_mean_squared_error(y_test, forest.predict(X_test)):.1f}")
print(f"out-of-bag {root_mean_squared_error(y_train, forest.oob_prediction_):.1f}")
# -> tree 3.9
# -> forest 3.3
