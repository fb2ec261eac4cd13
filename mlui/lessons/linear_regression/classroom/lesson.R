# en: The least-squares line: coefficients, standard errors and R².
# pt: A reta de mínimos quadrados: coeficientes, erros padrão e R².
cars <- read.csv("cars.csv")
line <- lm(dist ~ speed, data = cars)
print(summary(line))
# -> Multiple R-squared:  0.6511

# en: At 15 mph: the interval for the mean, and the wider one for a single car.
# pt: A 15 mph: o intervalo para a média e o intervalo, mais largo, para um só carro.
new <- data.frame(speed = 15)
print(round(predict(line, new, interval = "confidence"), 2))
# -> 41.41 37.02 45.79
print(round(predict(line, new, interval = "prediction"), 2))
# -> 41.41 10.17 72.64

# en: Two predictors: each slope holds the other one fixed.
# pt: Duas variáveis explicativas: cada coeficiente mantém a outra constante.
mtcars <- read.csv("mtcars.csv")
plane <- lm(mpg ~ wt + disp, data = mtcars)
cat(round(coef(plane), 3), "\n")
# -> 34.961 -3.351 -0.018
