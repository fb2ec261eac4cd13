data <- read.csv("data.csv")
cat("first_correlation:", cor(data$x, data$y), "\n")
cat("second_correlation:", cor(data$ice_cream, data$visits), "\n")

# en: With the weather in the model, the slope compares days that had the same weather.
# pt: Com o clima no modelo, o coeficiente compara dias que tiveram o mesmo clima.
model <- lm(visits ~ ice_cream + factor(weather), data = data)
cat("slope_within_weather:", round(coef(model)[["ice_cream"]], 6), "\n")
