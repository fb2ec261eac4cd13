library(rpart)

# settings

data <- read.csv("data.csv")
limits <- rpart.control(maxdepth = depth, minsplit = 2, minbucket = 1, cp = 0, xval = 0)

# en: Start from the mean. Each tree is fitted to the residuals, and a fraction of it is added.
# pt: Comece pela média. Cada árvore é ajustada aos resíduos, e soma-se uma fração dela.
prediction <- rep(mean(data$y), nrow(data))
for (round in seq_len(rounds)) {
  data$residual <- data$y - prediction
  tree <- rpart(residual ~ x, data, control = limits)
  prediction <- prediction + rate * predict(tree, data)
}

cat("train_rmse:", sqrt(mean((data$y - prediction)^2)), "\n")
