import pandas as pd

# settings

ride = pd.read_csv("data.csv").iloc[0]

# en: Start from a price of zero, and move against the gradient.
# pt: Partir do preço zero e andar no sentido contrário ao do gradiente.
b = 0
for _ in range(steps):
    gradient = -2 * (ride["fare"] - b * ride["km"]) * ride["km"]
    b -= rate * gradient

print("b:", b)
print("cost:", (ride["fare"] - b * ride["km"]) ** 2)
