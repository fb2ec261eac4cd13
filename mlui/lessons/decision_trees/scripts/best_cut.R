# settings

data <- read.csv("data.csv")

# en: How mixed the target is in one group: mean squared error, entropy or Gini.
# pt: Quanto a resposta varia em um grupo: erro quadrático médio, entropia ou Gini.
impurity <- function(y) {
  if (target_is_number) return(mean((y - mean(y))^2))
  shares <- table(y) / length(y)
  if (use_entropy) -sum(shares * log2(shares)) else 1 - sum(shares^2)
}

# en: After a cut, each side counts by its number of rows.
# pt: Depois do corte, cada lado pesa conforme seu número de observações.
impurity_after <- function(cut) {
  left <- data$y[data$x <= cut]
  right <- data$y[data$x > cut]
  (length(left) * impurity(left) + length(right) * impurity(right)) / nrow(data)
}

values <- sort(unique(data$x))
cuts <- (head(values, -1) + tail(values, -1)) / 2
best <- cuts[which.min(sapply(cuts, impurity_after))]

cat("cut:", best, "\n")
cat("gain:", impurity(data$y) - impurity_after(best), "\n")
