from sklearn.linear_model import lasso_path

# en: In each fold, LASSO takes its last penalty before it uses more predictors than the search.
# pt: Em cada fold, o LASSO fica com a última penalização antes de usar mais variáveis que a busca.
errors = []
for _, role in data.filter(like="split_").items():
    train = (role == "train").to_numpy()
    z = standardised(train)
    centred = y[train] - y[train].mean()
    penalties = np.abs(centred @ z[train]).max() / train.sum() * np.geomspace(1.001, 0.0005, 120)
    path = lasso_path(z[train], centred, alphas=penalties, tol=1e-10, max_iter=1_000_000)[1]
    allowed = np.maximum.accumulate(np.count_nonzero(path, axis=0)) <= size
    residuals = y - y[train].mean() - z @ path[:, allowed][:, -1]
    errors.append(np.sqrt(np.mean(residuals[role == "validation"] ** 2)))
print("lasso_cv_rmse:", np.mean(errors))
