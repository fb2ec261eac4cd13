library(glmnet)

# settings

# en: A category with many levels has its blanks filled and its rare levels pooled already. The app does that
# en: afresh in each fold, so on a table that needs it, its figures may differ a little.
# pt: Nas categorias com vários níveis, os ausentes já foram imputados, e os níveis raros, agrupados. O app refaz
# pt: isso em cada fold; por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data <- read.csv("data.csv")
x <- as.matrix(data[startsWith(names(data), "x_")])
y <- data$y

# en: One fold's RMSE at each penalty. With no penalty, the pseudo-inverse gives the smallest best fit.
# pt: O RMSE de um fold com cada penalização. Sem penalização, a pseudoinversa dá o ajuste de menores coeficientes.
errors <- function(role, method, penalties) {
  train <- role == "train"
  x <- apply(x, 2, \(column) replace(column, is.na(column), median(column[train], na.rm = TRUE)))
  spread <- apply(x[train, , drop = FALSE], 2, sd)
  z <- cbind(scale(x, colMeans(x[train, , drop = FALSE]), ifelse(spread > 0, spread, 1)), 0)
  predicted <- if (method == "no_penalty") {
    mean(y[train]) + z %*% MASS::ginv(z[train, ]) %*% y[train]
  } else {
    mixture <- if (method == "lasso") 1 else 0
    tight <- list(thresh = 1e-14, maxit = 1e7)
    predict(glmnet(z[train, ], y[train], alpha = mixture, lambda = penalties, control = tight), z)
  }
  sqrt(colMeans((y - predicted)[role == "validation", , drop = FALSE]^2))
}
