"""Settings in tidymodels' terms, translated into the scikit-learn or XGBoost estimator that they stand for."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlcore import hyperparameters
from mlcore.parameters import Parameter
from mlcore.paths import Settings, Training

TIGHT = {"tol": 1e-10, "max_iter": 100_000}


def keywords(parameters: tuple[Parameter, ...], settings: Settings, **converted: Any) -> dict[str, Any]:
    """Each setting under its declared keyword. `converted` has those that differ by more than their name."""
    values = settings | converted
    return {each.keyword: values[each.name] for each in parameters if each is not hyperparameters.STANDARDIZE}


def baseline(data: Training, settings: Settings) -> Any:
    return DummyClassifier() if data.classes else DummyRegressor()


def linear(data: Training, settings: Settings) -> Any:
    penalty, mixture, rows = settings["penalty"], settings["mixture"], len(data.y)
    if data.classes and not penalty:
        return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    if data.classes:
        solver = "saga" if mixture else "newton-cholesky"
        return LogisticRegression(C=1 / (rows * penalty), l1_ratio=mixture, solver=solver, random_state=0, **TIGHT)
    if not penalty:
        return LinearRegression()
    # glmnet standardises the target as well, which leaves its ridge part divided by the target's spread.
    l1, l2 = penalty * mixture, penalty * (1 - mixture) / (data.y.std() or 1)
    if mixture == 0:
        return Ridge(alpha=rows * l2)
    return Lasso(alpha=l1, **TIGHT) if mixture == 1 else ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), **TIGHT)


def knn(data: Training, settings: Settings) -> Any:
    return (KNeighborsClassifier if data.classes else KNeighborsRegressor)(**keywords(hyperparameters.KNN, settings))


def impurity(shares: np.ndarray, kind: str) -> np.ndarray:
    """Gini impurity, or entropy in bits, of class shares (..., classes)."""
    if kind == "gini":
        return 1 - (shares**2).sum(-1)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(-1)


def tree(data: Training, settings: Settings) -> Any:
    # rpart's cp is relative to the root's error; scikit-learn's ccp_alpha is absolute. From 1 up, no split is left.
    root = impurity(np.bincount(data.y) / len(data.y), settings["impurity"]) if data.classes else data.y.var()
    arguments = keywords(
        hyperparameters.TREE,
        settings,
        cost_complexity=min(settings["cost_complexity"], 2) * float(root),
        min_leaf=settings["min_leaf"] or max(1, round(settings["min_n"] / 3)),
        mtry=settings["mtry"] and min(settings["mtry"], data.x.shape[1]),
        impurity=settings["impurity"] if data.classes else "squared_error",
    )
    return (DecisionTreeClassifier if data.classes else DecisionTreeRegressor)(**arguments, random_state=data.seed)


def forest(data: Training, settings: Settings) -> Any:
    # ranger splits nodes of more than min_n rows. A fold may lack a level, and so have fewer columns than mtry.
    converted = {"min_n": settings["min_n"] + 1, "mtry": min(settings["mtry"], data.x.shape[1])}
    kind = RandomForestClassifier if data.classes else RandomForestRegressor
    return kind(**keywords(hyperparameters.FOREST, settings, **converted), random_state=data.seed, n_jobs=data.threads)


def boosting(data: Training, settings: Settings) -> Any:
    import xgboost  # here, so that pages without boosting start sooner

    # XGBoost takes a share of the columns and rounds down; the half keeps rounding noise from losing one.
    share = min(1.0, (settings["mtry"] + 0.5) / data.x.shape[1]) if settings["mtry"] else 1.0
    kind = xgboost.XGBClassifier if data.classes else xgboost.XGBRegressor
    # It works in 32 bits, and refuses a number too close to zero for them.
    zeros = {name: 0.0 for name, value in settings.items() if isinstance(value, float) and value < 1e-37}
    arguments = keywords(hyperparameters.BOOSTING, settings | zeros, mtry=share)
    return kind(**arguments, random_state=data.seed, n_jobs=data.threads)
