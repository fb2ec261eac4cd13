import pandas as pd
from sklearn.linear_model import LinearRegression

# en: The least-squares line: its intercept and its slope.
# pt: A reta de mínimos quadrados: o intercepto e o coeficiente angular.
cars = pd.read_csv("cars.csv")
line = LinearRegression().fit(cars[["speed"]], cars["dist"])
print(f"{line.intercept_:.3f} {line.coef_[0]:.3f}")
# -> -17.579 3.932

# en: R² compares the squares that the line leaves with those that the mean leaves.
# pt: O R² compara os quadrados que a reta deixa com os que a média deixa.
rss = ((cars["dist"] - line.predict(cars[["speed"]])) ** 2).sum()
tss = ((cars["dist"] - cars["dist"].mean()) ** 2).sum()
print(f"{rss:.0f} {tss:.0f} {1 - rss / tss:.3f}")
# -> 11354 32539 0.651

# en: Two predictors: each slope holds the other one fixed.
# pt: Duas variáveis explicativas: cada coeficiente mantém a outra constante.
mtcars = pd.read_csv("mtcars.csv")
plane = LinearRegression().fit(mtcars[["wt", "disp"]], mtcars["mpg"])
print(f"{plane.coef_[0]:.3f} {plane.coef_[1]:.3f}")
# -> -3.351 -0.018
