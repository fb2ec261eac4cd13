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
model.fit(data[["x1", "x2"]], data["y"])

is_positive = model.predict_proba(data[["x1", "x2"]])[:, 1] >= threshold

print("predicted_positive:", is_positive.sum())
print("accuracy:", (is_positive == data["y"]).mean())
