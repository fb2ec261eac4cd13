# settings

# en: Blanks are already filled and rare categories pooled. The app does both afresh in each fold or sample,
# en: so on a table that needs them, its figures may differ a little.
# pt: Os valores ausentes já foram imputados, e as categorias raras, agrupadas. O app refaz isso em cada fold ou
# pt: amostra; por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data <- read.csv("data.csv")
x <- as.matrix(data[startsWith(names(data), "x_")])
y <- data$y

least_squares <- function(train, columns) {
  predict(lm(y ~ ., data.frame(y, x[, columns, drop = FALSE])[train, ]), data)
}

search <- function(train, method) {
  z <- scale(x[train, , drop = FALSE], scale = FALSE)
  target <- y[train] - mean(y[train])
  columns <- seq_len(ncol(x))
  rss <- function(chosen) round(sum(.lm.fit(z[, chosen, drop = FALSE], target)$residuals^2) / sum(target^2), 11)
  least <- function(sets) sets[[which.min(sapply(sets, rss))]]
  add <- function(chosen) least(lapply(setdiff(columns, chosen), \(new) c(chosen, new)))
  drop <- function(chosen) least(lapply(chosen, \(old) setdiff(chosen, old)))

  # en: Dropping columns never lowers RSS, so a branch that loses even with all its free columns is skipped.
  # pt: Retirar variáveis nunca reduz a SQres; por isso, pula-se o ramo que perde mesmo com todas as restantes.
  best_of <- function(chosen, free, winner) {
    if (length(chosen) == size) return(least(list(winner, chosen)))
    if (length(c(chosen, free)) < size || rss(c(chosen, free)) >= rss(winner)) return(winner)
    best_of(chosen, free[-1], best_of(c(chosen, free[1]), free[-1], winner))
  }

  usable <- with(qr(z), pivot[seq_len(rank)])
  if (method == "backward") {
    while (length(usable) > size) usable <- drop(usable)
    return(usable)
  }
  chosen <- integer()
  by_size <- list()
  while (length(chosen) < min(length(usable), sum(train) - 2)) {
    chosen <- add(chosen)
    count <- length(chosen)
    by_size[[count]] <- if (count > length(by_size)) chosen else least(list(by_size[[count]], chosen))
    while (method == "hybrid" && length(chosen) > 2 && rss(drop(chosen)) < rss(by_size[[length(chosen) - 1]])) {
      chosen <- drop(chosen)
      by_size[[length(chosen)]] <- chosen
    }
  }
  winner <- by_size[[min(size, length(chosen))]]
  if (method == "best") best_of(integer(), union(chosen, columns), winner) else winner
}
