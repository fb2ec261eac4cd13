# en: Each fold searches afresh, on its own training set.
# pt: Cada fold refaz a busca, com a sua própria base de treino.
errors <- sapply(data[startsWith(names(data), "split_")], \(role) {
  train <- role == "train"
  residuals <- y - least_squares(train, search(train, method))
  sqrt(mean(residuals[role == "validation"]^2))
})
cat("cv_rmse:", mean(errors), "\n")
