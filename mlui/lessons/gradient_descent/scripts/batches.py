import pandas as pd

# settings

# en: x is the predictor as the descent sees it: standardised, if that was chosen.
# pt: x é a variável explicativa como entra no método: padronizada, se essa foi a escolha.
data = pd.read_csv("data.csv")

# en: Step 0 is the whole table. Each later step lists the batch that was drawn for it.
# pt: O passo 0 é a tabela inteira. Cada passo seguinte traz o lote sorteado para ele.
whole = data[data["step"] == 0]
for step in range(1, steps + 1):
    batch = data[data["step"] == step]
    residual = batch["y"] - (a + b * batch["x"])
    a -= rate * -2 * residual.mean()
    b -= rate * -2 * (residual * batch["x"]).mean()

print("cost:", ((whole["y"] - a - b * whole["x"]) ** 2).mean())
