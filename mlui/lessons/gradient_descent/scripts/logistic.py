import pandas as pd
from scipy.special import expit, log_expit

# settings

# en: x is the predictor as the descent sees it: standardised, if that was chosen.
# pt: x é a variável explicativa como entra no método: padronizada, se essa foi a escolha.
data = pd.read_csv("data.csv")
x = data["x"]
y = data["y"]

# en: The residual is the outcome, 0 or 1, minus its predicted probability.
# pt: O resíduo é o resultado, 0 ou 1, menos a probabilidade prevista.
for _ in range(steps):
    residual = y - expit(a + b * x)
    a -= rate * -residual.mean()
    b -= rate * -(residual * x).mean()

print("cost:", -log_expit((2 * y - 1) * (a + b * x)).mean())
