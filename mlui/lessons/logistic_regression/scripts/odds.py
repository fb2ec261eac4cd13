import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# settings

# en: y is 1 for the positive class. C=np.inf turns the penalty off.
# pt: y vale 1 na classe positiva. C=np.inf desliga a penalização.
data = pd.read_csv("data.csv")
model = make_pipeline(StandardScaler(), LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10))
model.fit(data[["x1"]], data["y"])

log_odds = model.decision_function(pd.DataFrame({"x1": [at]}))[0]
odds = np.exp(log_odds)

print("probability:", odds / (1 + odds))
print("odds:", odds)
print("log_odds:", log_odds)
