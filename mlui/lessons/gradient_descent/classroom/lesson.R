# en: Standardise the speed, so that one learning rate suits both parameters.
# pt: Padronizar a velocidade, para que uma só taxa sirva aos dois parâmetros.
cars <- read.csv("cars.csv")
z <- (cars$speed - mean(cars$speed)) / sd(cars$speed)

# en: Each step moves against the gradient of the mean squared error.
# pt: Cada passo anda contra o gradiente do erro quadrático médio.
a <- 0
b <- 0
rate <- 0.1
for (i in 1:100) {
  residual <- cars$dist - (a + b * z)
  gradient_a <- -2 * mean(residual)
  gradient_b <- -2 * mean(residual * z)
  a <- a - rate * gradient_a
  b <- b - rate * gradient_b
}

# en: Back in the table's units, this is the least-squares line.
# pt: De volta às unidades da tabela, esta é a reta de mínimos quadrados.
slope <- b / sd(cars$speed)
intercept <- a - slope * mean(cars$speed)
cat(sprintf("%.3f %.3f\n", intercept, slope))
# -> -17.579 3.932
print(coef(lm(dist ~ speed, data = cars)))
