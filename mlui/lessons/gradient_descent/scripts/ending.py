# en: The intercept and the slope at which the descent ends.
# pt: O intercepto e o coeficiente angular em que o método termina.
print("a:", a)
print("b:", b)
