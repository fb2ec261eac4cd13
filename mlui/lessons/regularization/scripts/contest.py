import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge, lasso_path
from sklearn.preprocessing import StandardScaler

# settings

# en: Blanks are already filled and rare categories pooled. The app does both afresh in each fold,
# en: so on a table that needs them, its figures may differ a little.
# pt: Os valores ausentes já foram imputados, e as categorias raras, agrupadas. O app refaz isso em cada fold;
# pt: por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data = pd.read_csv("data.csv")
x = data.filter(like="x_").to_numpy(float)
y = data["y"].to_numpy(float)


# en: One fold's RMSE at each penalty, on glmnet's scale.
# pt: O RMSE de um fold com cada penalização, na escala do glmnet.
def errors(role, method, penalties):
    train = role == "train"
    z = StandardScaler().fit(x[train]).transform(x)
    centred = y - y[train].mean()
    if method == "lasso":
        slopes = lasso_path(z[train], centred[train], alphas=penalties, tol=1e-7, max_iter=100_000)[1]
    else:
        alphas = penalties * train.sum() / y[train].std()
        models = [Ridge(alpha) if alpha else LinearRegression() for alpha in alphas]
        slopes = np.column_stack([model.fit(z[train], y[train]).coef_ for model in models])
    residuals = centred[:, None] - z @ slopes
    return np.sqrt(np.mean(residuals[role == "validation"] ** 2, axis=0))


# en: The inner folds choose the penalty, and the outer fold scores that choice.
# pt: Os folds internos escolhem a penalização, e o fold externo avalia essa escolha.
for method, listed in [("no_penalty", "0"), ("ridge", ridge_penalties), ("lasso", lasso_penalties)]:
    penalties = np.array(listed.split(), dtype=float)[::-1]
    scores = []
    for fold in range(1, folds + 1):
        inner = [errors(role, method, penalties) for _, role in data.filter(like=f"inner_{fold}_").items()]
        scores.append(errors(data[f"outer_{fold}"], method, penalties)[np.mean(inner, axis=0).argmin()])
    print(f"{method}_rmse:", np.mean(scores))
