import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# en: Where a fold's classes are separated, no best fit exists without a penalty, so methods leaves that one out.
# pt: Se as classes de um fold são separáveis, não há melhor ajuste sem penalização; nesse caso, methods o omite.
# settings

# en: A category with many levels has its blanks filled and its rare levels pooled already. The app does that
# en: afresh in each fold, so on a table that needs it, its figures may differ a little.
# pt: Nas categorias com vários níveis, os ausentes já foram imputados, e os níveis raros, agrupados. O app refaz
# pt: isso em cada fold; por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data = pd.read_csv("data.csv")
x = data.filter(like="x_").to_numpy(float)
y = data["y"].to_numpy()


# en: One fold's log loss at each penalty, on glmnet's scale. Each fit starts from the one before.
# pt: A log loss de um fold com cada penalização, na escala do glmnet. Cada ajuste parte do anterior.
def errors(role, method, penalties):
    train = role == "train"
    held_out = role == "validation"
    z = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(x[train]).transform(x)
    if method == "lasso":
        model = LogisticRegression(l1_ratio=1, solver="saga", tol=1e-4, max_iter=100_000, random_state=0)
    else:
        model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    losses = []
    for penalty in penalties:
        model.set_params(C=1 / (train.sum() * penalty) if penalty else np.inf, warm_start=True)
        model.fit(z[train], y[train])
        is_observed = y[held_out, None] == model.classes_
        given = (model.predict_proba(z[held_out]) * is_observed).sum(axis=1)
        losses.append(-np.log(given.clip(np.finfo(float).eps)).mean())
    return np.array(losses)
