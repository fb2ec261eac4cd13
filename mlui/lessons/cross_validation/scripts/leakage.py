import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

# settings

data = pd.read_csv("data.csv")
X = data.filter(like="noise_").to_numpy()
y = data["y"].to_numpy()
folds = PredefinedSplit(data["fold"])

# en: Wrong: the columns are chosen on all observations, before the folds.
# pt: Errado: as variáveis são escolhidas com todas as observações, antes dos folds.
chosen = SelectKBest(k=kept).fit_transform(X, y)
print("before:", np.mean(cross_val_predict(NearestCentroid(), chosen, y, cv=folds) == y))

# en: Right: the choice is a step of the model, so each fold makes it again.
# pt: Certo: a escolha é uma etapa do modelo, por isso é refeita em cada fold.
model = make_pipeline(SelectKBest(k=kept), NearestCentroid())
print("inside:", np.mean(cross_val_predict(model, X, y, cv=folds) == y))
