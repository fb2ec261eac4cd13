import numpy as np
import pandas as pd

# settings

# en: Blanks are already filled and rare categories pooled. The app does both afresh in each fold or sample,
# en: so on a table that needs them, its figures may differ a little.
# pt: Os valores ausentes já foram imputados, e as categorias raras, agrupadas. O app refaz isso em cada fold ou
# pt: amostra; por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data = pd.read_csv("data.csv")
x = data.filter(like="x_").to_numpy(float)
y = data["y"].to_numpy(float)


def standardised(train):
    spread = x[train].std(axis=0)
    return (x - x[train].mean(axis=0)) / np.where(spread > 0, spread, 1)


def least_squares(train, columns):
    z = standardised(train)[:, columns]
    return y[train].mean() + z @ np.linalg.lstsq(z[train], y[train] - y[train].mean())[0]


def search(train, method):
    # en: The triangle of a QR decomposition gives the same RSS as the table, with far fewer rows.
    # pt: A matriz triangular da decomposição QR dá a mesma SQres que a tabela, com bem menos linhas.
    small = np.linalg.qr(np.column_stack([standardised(train), y - y[train].mean()])[train], "r")
    target = small[:, -1] / np.linalg.norm(small[:, -1])
    columns = range(x.shape[1])

    def rss(chosen):
        slopes = np.linalg.lstsq(small[:, chosen], target, rcond=1e-7)[0]
        return round(np.sum((target - small[:, chosen] @ slopes) ** 2), 11)

    def add(chosen):
        return min(([*chosen, new] for new in columns if new not in chosen), key=rss)

    def drop(chosen):
        return min(([kept for kept in chosen if kept != old] for old in chosen), key=rss)

    # en: Dropping columns never lowers RSS, so a branch that loses even with all its free columns is skipped.
    # pt: Retirar variáveis nunca reduz a SQres; por isso, pula-se o ramo que perde mesmo com todas as restantes.
    def best_of(chosen, free, winner):
        if len(chosen) == size:
            return min(winner, chosen, key=rss)
        if len(chosen + free) < size or rss(chosen + free) >= rss(winner):
            return winner
        return best_of(chosen, free[1:], best_of(chosen + free[:1], free[1:], winner))

    usable = []
    for column in columns:
        if np.linalg.matrix_rank(small[:, [*usable, column]], rtol=1e-7) > len(usable):
            usable.append(column)
    if method == "backward":
        while len(usable) > size:
            usable = drop(usable)
        return usable
    chosen = []
    by_size = {}
    while len(chosen) < min(len(usable), train.sum() - 2):
        chosen = add(chosen)
        by_size[len(chosen)] = min(by_size.get(len(chosen), chosen), chosen, key=rss)
        while method == "hybrid" and len(chosen) > 2 and rss(drop(chosen)) < rss(by_size[len(chosen) - 1]):
            chosen = drop(chosen)
            by_size[len(chosen)] = chosen
    winner = by_size[min(size, len(chosen))]
    if method == "best":
        return best_of([], chosen + [column for column in columns if column not in chosen], winner)
    return winner
