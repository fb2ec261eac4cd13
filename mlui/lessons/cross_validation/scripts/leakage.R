# settings

data <- read.csv("data.csv")
x <- as.matrix(data[startsWith(names(data), "noise_")])
y <- data$y
most_correlated <- function(rows) order(-abs(cor(x[rows, ], y[rows])))[1:kept]

# en: Each held-out observation gets the class whose mean is nearer.
# pt: Cada observação de validação recebe a classe de média mais próxima.
accuracy <- function(choose) {
  right <- 0
  for (fold in unique(data$fold)) {
    train <- data$fold != fold
    chosen <- x[, choose(train), drop = FALSE]
    centre <- function(class) colMeans(chosen[train & y == class, , drop = FALSE])
    distance <- function(class) colSums((t(chosen[!train, , drop = FALSE]) - centre(class))^2)
    right <- right + sum((distance(1) < distance(0)) == y[!train])
  }
  right / length(y)
}

# en: Wrong: choose on all observations. Right: choose on each fold's training set.
# pt: Errado: escolher com todas as observações. Certo: escolher com a base de treino de cada fold.
cat("before:", accuracy(\(train) most_correlated(seq_along(y))), "\n")
cat("inside:", accuracy(most_correlated), "\n")
