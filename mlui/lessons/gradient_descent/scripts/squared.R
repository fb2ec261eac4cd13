# settings

# en: x is the predictor as the descent sees it: standardised, if that was chosen.
# pt: x é a variável explicativa como entra no método: padronizada, se essa foi a escolha.
data <- read.csv("data.csv")
x <- data$x
y <- data$y

# en: The cost is weight times the mean squared residual: 1 for the mean, and n for the sum.
# pt: O custo é weight vezes a média dos resíduos ao quadrado: 1 para a média e n para a soma.
for (i in seq_len(steps)) {
  residual <- y - (a + b * x)
  a <- a - rate * weight * -2 * mean(residual)
  b <- b - rate * weight * -2 * mean(residual * x)
}

cat("cost:", weight * mean((y - a - b * x)^2), "\n")
