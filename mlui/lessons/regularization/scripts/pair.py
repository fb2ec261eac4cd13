import pandas as pd
from sklearn.linear_model import Ridge

# settings

# en: Ridge's alpha is the λ of RSS + λ Σβ².
# pt: O alpha de Ridge é o λ de SQres + λ Σβ².
data = pd.read_csv("data.csv")
X = data[["reading", "exercises"]]
model = Ridge(alpha=strength).fit(X, data["mark"])

print("reading:", model.coef_[0])
print("exercises:", model.coef_[1])
print("rss:", ((data["mark"] - model.predict(X)) ** 2).sum())
print("penalty:", strength * (model.coef_**2).sum())
