# en: The inner folds choose the penalty, and the outer fold scores that choice.
# pt: Os folds internos escolhem a penalização, e o fold externo avalia essa escolha.
grids = {"no_penalty": "0", "ridge": ridge_penalties, "lasso": lasso_penalties}
for method in methods.split():
    penalties = np.array(grids[method].split(), dtype=float)[::-1]
    scores = []
    for fold in range(1, folds + 1):
        best = 0
        if len(penalties) > 1:
            inner = [errors(role, method, penalties) for _, role in data.filter(like=f"inner_{fold}_").items()]
            best = np.mean(inner, axis=0).argmin()
        scores.append(errors(data[f"outer_{fold}"], method, penalties[: best + 1])[best])
    print(f"{method}_{metric}:", np.mean(scores))
