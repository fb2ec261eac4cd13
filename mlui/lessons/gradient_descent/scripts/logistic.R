# settings

# en: x is the predictor as the descent sees it: standardised, if that was chosen.
# pt: x é a variável explicativa como entra no método: padronizada, se essa foi a escolha.
data <- read.csv("data.csv")
x <- data$x
y <- data$y

# en: The residual is the outcome, 0 or 1, minus its predicted probability.
# pt: O resíduo é o resultado, 0 ou 1, menos a probabilidade prevista.
for (i in seq_len(steps)) {
  residual <- y - plogis(a + b * x)
  a <- a - rate * -mean(residual)
  b <- b - rate * -mean(residual * x)
}

cat("cost:", -mean(plogis((2 * y - 1) * (a + b * x), log.p = TRUE)), "\n")
