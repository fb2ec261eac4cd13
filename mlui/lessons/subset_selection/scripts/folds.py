# en: Each fold searches afresh, on its own training set.
# pt: Cada fold refaz a busca, com a sua própria base de treino.
errors = []
for _, role in data.filter(like="split_").items():
    train = (role == "train").to_numpy()
    residuals = y - least_squares(train, search(train, method))
    errors.append(np.sqrt(np.mean(residuals[role == "validation"] ** 2)))
print("cv_rmse:", np.mean(errors))
