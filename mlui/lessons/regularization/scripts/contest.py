import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge, lasso_path
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# settings

# en: A category with many levels has its blanks filled and its rare levels pooled already. The app does that
# en: afresh in each fold, so on a table that needs it, its figures may differ a little.
# pt: Nas categorias com vários níveis, os ausentes já foram imputados, e os níveis raros, agrupados. O app refaz
# pt: isso em cada fold; por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data = pd.read_csv("data.csv")
x = data.filter(like="x_").to_numpy(float)
y = data["y"].to_numpy(float)


# en: One fold's RMSE at each penalty, on glmnet's scale.
# pt: O RMSE de um fold com cada penalização, na escala do glmnet.
def errors(role, method, penalties):
    train = role == "train"
    z = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(x[train]).transform(x)
    centred = y - y[train].mean()
    if method == "lasso":
        slopes = lasso_path(z[train], centred[train], alphas=penalties, tol=1e-7, max_iter=100_000)[1]
    else:
        alphas = penalties * train.sum() / y[train].std()
        models = [Ridge(alpha) if alpha else LinearRegression() for alpha in alphas]
        slopes = np.column_stack([model.fit(z[train], y[train]).coef_ for model in models])
    residuals = centred[:, None] - z @ slopes
    return np.sqrt(np.mean(residuals[role == "validation"] ** 2, axis=0))
