import pandas as pd

# settings

# en: The rule predicts each market's sales. A miss counts the same above and below.
# pt: A regra prevê as vendas de cada mercado. Errar para mais ou para menos conta igual.
data = pd.read_csv("data.csv")
predicted = base + slope * data["budget"]
print("mean_miss:", (data["sales"] - predicted).abs().mean())
