# en: The intercept and the slope at which the descent ends.
# pt: O intercepto e o coeficiente angular em que o método termina.
cat("a:", a, "\n")
cat("b:", b, "\n")
