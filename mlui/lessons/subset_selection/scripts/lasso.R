library(glmnet)

# en: In each fold, LASSO takes its last penalty before it uses more predictors than the search.
# pt: Em cada fold, o LASSO fica com a última penalização antes de usar mais variáveis que a busca.
# en: glmnet wants at least two columns, and ignores a constant one.
# pt: O glmnet exige pelo menos duas colunas e ignora a que é constante.
padded <- cbind(x, 0)
errors <- sapply(data[startsWith(names(data), "split_")], \(role) {
  train <- role == "train"
  centred <- y[train] - mean(y[train])
  first <- max(abs(cor(x[train, ], centred)), na.rm = TRUE) * sqrt(mean(centred^2))
  penalties <- first * exp(seq(log(1.001), log(0.0005), length.out = 120))
  path <- glmnet(padded[train, ], y[train], lambda = penalties, control = list(thresh = 1e-16, maxit = 1e7))
  residuals <- y - predict(path, padded)[, sum(cummax(path$df) <= size)]
  sqrt(mean(residuals[role == "validation"]^2))
})
cat("lasso_cv_rmse:", mean(errors), "\n")
