import pandas as pd
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.tree import DecisionTreeClassifier, export_text

penguins = pd.read_csv("penguins.csv").dropna()
X = penguins[["flipper_length_mm", "bill_length_mm"]]
y = penguins["species"]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)

# en: Cross-validation chooses the cost of a leaf, inside the training set.
# pt: A validação cruzada escolhe o custo de uma folha, dentro da base de treino.
costs = {"ccp_alpha": [0.0001, 0.001, 0.01, 0.1]}
search = GridSearchCV(DecisionTreeClassifier(random_state=1), costs, cv=5)
search.fit(X_train, y_train)

# en: Read the pruned tree's questions, and score it once on the test set.
# pt: Leia as perguntas da árvore podada e avalie-a uma única vez na base de teste.
print(export_text(search.best_estimator_, feature_names=list(X.columns)))
print(f"accuracy {search.score(X_test, y_test):.2f}")
# -> accuracy 0.96
