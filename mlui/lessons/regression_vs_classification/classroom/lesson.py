import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression

# en: Regression: the target is a number, the braking distance in feet.
# pt: Regressão: a resposta é um número, a distância de frenagem em pés.
cars = pd.read_csv("cars.csv")
line = LinearRegression().fit(cars[["speed"]], cars["dist"])
distance = line.predict(pd.DataFrame({"speed": [15]}))[0]
print(f"{distance:.2f}")
# -> 41.41

# en: Classification: the target is a class, whether a customer fails to pay the card.
# pt: Classificação: a resposta é uma classe, se o cliente deixa de pagar o cartão.
customers = pd.read_csv("Default.csv")
curve = LogisticRegression(C=float("inf")).fit(customers[["balance"]], customers["default"])

# en: The model gives a probability, and the threshold of 0.5 turns it into a class.
# pt: O modelo dá uma probabilidade, e o ponto de corte de 0,5 a transforma em classe.
new = pd.DataFrame({"balance": [2000]})
print(f"{curve.predict_proba(new)[0, 1]:.2f} {curve.predict(new)[0]}")
# -> 0.59 Yes
