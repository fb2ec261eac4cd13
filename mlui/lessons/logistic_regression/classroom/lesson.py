import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

# en: Does a card holder default, given the balance owed? C=np.inf turns scikit-learn's penalty off.
# pt: O cliente do cartão fica inadimplente, dado o saldo devedor? C=np.inf desliga a penalização do scikit-learn.
data = pd.read_csv("Default.csv")
model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
model.fit(data[["balance"]], data["default"])

# en: The line of the log-odds, and the odds ratio for 100 dollars more.
# pt: A reta do log-odds e a razão de chances para 100 dólares a mais.
a, b = model.intercept_[0], model.coef_[0, 0]
print(f"{a:.2f} {b:.4f} {np.exp(100 * b):.2f}")
# -> -10.65 0.0055 1.73

# en: The probability at a balance of 2,000 dollars, and the log loss on the training set.
# pt: A probabilidade com saldo de 2.000 dólares e a log loss na base de treino.
probability = model.predict_proba(pd.DataFrame({"balance": [2000]}))[0, 1]
loss = log_loss(data["default"], model.predict_proba(data[["balance"]]))
print(f"{probability:.3f} {loss:.4f}")
# -> 0.586 0.0798
