import pandas as pd
from sklearn.linear_model import LinearRegression

data = pd.read_csv("data.csv")
print("first_correlation:", data["x"].corr(data["y"]))
print("second_correlation:", data["ice_cream"].corr(data["visits"]))

# en: With the weather in the model, the slope compares days that had the same weather.
# pt: Com o clima no modelo, o coeficiente compara dias que tiveram o mesmo clima.
predictors = pd.get_dummies(data[["ice_cream", "weather"]], columns=["weather"], drop_first=True)
model = LinearRegression().fit(predictors, data["visits"])
print("slope_within_weather:", round(model.coef_[0], 6))
