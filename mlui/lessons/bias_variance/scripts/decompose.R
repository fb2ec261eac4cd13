library(rpart)

# settings

# en: Sample 0 holds the true function, at the places where the error is measured.
# pt: A amostra 0 traz a função verdadeira, nos pontos em que o erro é medido.
data <- read.csv("data.csv")
truth <- subset(data, sample == 0)
samples <- split(data, data$sample)[-1]

one_tree <- function(times, rows) {
  drawn <- rows[rep(seq_along(times), times), ]
  predict(rpart(y ~ x, drawn, maxdepth = level, minsplit = 2, minbucket = 1, cp = 0, xval = 0), truth)
}

predictions <- function(rows) {
  if (model == "polynomial") {
    return(predict(lm(if (level > 0) y ~ poly(x, level) else y ~ 1, rows), truth))
  }
  if (model == "knn") {
    return(sapply(truth$x, \(x) mean(rows$y[order(abs(rows$x - x))[1:level]])))
  }
  # en: A column for each tree says how many times it uses each observation.
  # pt: Uma coluna por árvore diz quantas vezes ela usa cada observação.
  counts <- rows[startsWith(names(rows), "tree_")]
  rowMeans(do.call(cbind, lapply(counts, one_tree, rows)))
}

fits <- do.call(cbind, lapply(samples, predictions))
mean_fit <- rowMeans(fits)
cat("bias_squared:", mean((mean_fit - truth$y)^2), "\n")
cat("variance:", mean((fits - mean_fit)^2), "\n")
