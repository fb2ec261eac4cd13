# settings

# en: x is the predictor as the descent sees it: standardised, if that was chosen.
# pt: x é a variável explicativa como entra no método: padronizada, se essa foi a escolha.
data <- read.csv("data.csv")

# en: Step 0 is the whole table. Each later step lists the batch that was drawn for it.
# pt: O passo 0 é a tabela inteira. Cada passo seguinte traz o lote sorteado para ele.
whole <- data[data$step == 0, ]
for (step in seq_len(steps)) {
  batch <- data[data$step == step, ]
  residual <- batch$y - (a + b * batch$x)
  a <- a - rate * -2 * mean(residual)
  b <- b - rate * -2 * mean(residual * batch$x)
}

cat("cost:", mean((whole$y - a - b * whole$x)^2), "\n")
