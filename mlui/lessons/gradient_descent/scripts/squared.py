import pandas as pd

# settings

# en: x is the predictor as the descent sees it: standardised, if that was chosen.
# pt: x é a variável explicativa como entra no método: padronizada, se essa foi a escolha.
data = pd.read_csv("data.csv")
x = data["x"]
y = data["y"]

# en: The cost is weight times the mean squared residual: 1 for the mean, and n for the sum.
# pt: O custo é weight vezes a média dos resíduos ao quadrado: 1 para a média e n para a soma.
for _ in range(steps):
    residual = y - (a + b * x)
    a -= rate * weight * -2 * residual.mean()
    b -= rate * weight * -2 * (residual * x).mean()

print("cost:", weight * ((y - a - b * x) ** 2).mean())
