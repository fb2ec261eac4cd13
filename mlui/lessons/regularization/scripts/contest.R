library(glmnet)

# settings

# en: Blanks are already filled and rare categories pooled. The app does both afresh in each fold,
# en: so on a table that needs them, its figures may differ a little.
# pt: Os valores ausentes já foram imputados, e as categorias raras, agrupadas. O app refaz isso em cada fold;
# pt: por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data <- read.csv("data.csv")
x <- as.matrix(data[startsWith(names(data), "x_")])
y <- data$y

# en: One fold's RMSE at each penalty. With no penalty, the pseudo-inverse gives the smallest best fit.
# pt: O RMSE de um fold com cada penalização. Sem penalização, a pseudoinversa dá o ajuste de menores coeficientes.
errors <- function(role, method, penalties) {
  train <- role == "train"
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

# en: The inner folds choose the penalty, and the outer fold scores that choice.
# pt: Os folds internos escolhem a penalização, e o fold externo avalia essa escolha.
grids <- c(no_penalty = "0", ridge = ridge_penalties, lasso = lasso_penalties)
for (method in names(grids)) {
  penalties <- rev(scan(text = grids[[method]], quiet = TRUE))
  scores <- sapply(1:folds, \(fold) {
    inner <- lapply(data[startsWith(names(data), paste0("inner_", fold, "_"))], errors, method, penalties)
    errors(data[[paste0("outer_", fold)]], method, penalties)[which.min(Reduce(`+`, inner))]
  })
  cat(paste0(method, "_rmse:"), mean(scores), "\n")
}
