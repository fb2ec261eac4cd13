import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

# en: Thirty measurements to learn from, and a thousand new ones.
# pt: Trinta medições para treinar e mil medições novas.
data = pd.read_csv("trail.csv")
train = data[data["part"] == "train"]
new = data[data["part"] == "validation"]

# en: The first error keeps falling. The second falls, and then rises.
# pt: O primeiro erro sempre diminui. O segundo diminui e depois aumenta.
for degree in [1, 4, 10, 15]:
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression(tol=1e-12))
    model.fit(train[["x"]], train["y"])
    train_error = root_mean_squared_error(train["y"], model.predict(train[["x"]]))
    new_error = root_mean_squared_error(new["y"], model.predict(new[["x"]]))
    print(f"{degree} {train_error:.2f} {new_error:.2f}")
# -> 4 0.68 1.11
# -> 15 0.56 30.76
