import pandas as pd

# en: Standardise the speed, so that one learning rate suits both parameters.
# pt: Padronizar a velocidade, para que uma só taxa sirva aos dois parâmetros.
cars = pd.read_csv("cars.csv")
speed = cars["speed"]
z = (speed - speed.mean()) / speed.std()

# en: Each step moves against the gradient of the mean squared error.
# pt: Cada passo anda contra o gradiente do erro quadrático médio.
a = 0
b = 0
rate = 0.1
for _ in range(100):
    residual = cars["dist"] - (a + b * z)
    gradient_a = -2 * residual.mean()
    gradient_b = -2 * (residual * z).mean()
    a = a - rate * gradient_a
    b = b - rate * gradient_b

# en: Back in the table's units, this is the least-squares line.
# pt: De volta às unidades da tabela, esta é a reta de mínimos quadrados.
slope = b / speed.std()
intercept = a - slope * speed.mean()
print(f"{intercept:.3f} {slope:.3f}")
# -> -17.579 3.932
