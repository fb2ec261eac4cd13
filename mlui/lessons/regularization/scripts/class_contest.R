library(glmnet)

# en: Where a fold's classes are separated, no best fit exists without a penalty, so methods leaves that one out.
# pt: Se as classes de um fold são separáveis, não há melhor ajuste sem penalização; nesse caso, methods o omite.
# settings

# en: A category with many levels has its blanks filled and its rare levels pooled already. The app does that
# en: afresh in each fold, so on a table that needs it, its figures may differ a little.
# pt: Nas categorias com vários níveis, os ausentes já foram imputados, e os níveis raros, agrupados. O app refaz
# pt: isso em cada fold; por isso, em tabelas que precisam dessas etapas, os números podem diferir um pouco.
data <- read.csv("data.csv")
x <- as.matrix(data[startsWith(names(data), "x_")])
y <- factor(data$y)

# en: One fold's log loss at each penalty. With two classes, glmnet gives only the second's probability.
# pt: A log loss de um fold com cada penalização. Com duas classes, o glmnet dá só a probabilidade da segunda.
errors <- function(role, method, penalties) {
  train <- role == "train"
  x <- apply(x, 2, \(column) replace(column, is.na(column), median(column[train], na.rm = TRUE)))
  held_out <- role == "validation"
  z <- cbind(x, 0)
  family <- if (nlevels(y) == 2) "binomial" else "multinomial"
  mixture <- if (method == "lasso") 1 else 0
  tight <- list(thresh = 1e-12, maxit = 1e7)
  model <- glmnet(z[train, ], y[train], family, alpha = mixture, lambda = penalties, control = tight)
  sapply(penalties, \(penalty) {
    chances <- drop(predict(model, z[held_out, ], s = penalty, type = "response"))
    if (family == "binomial") chances <- cbind(1 - chances, chances)
    given <- chances[cbind(seq_len(sum(held_out)), y[held_out])]
    -mean(log(pmax(given, .Machine$double.eps)))
  })
}
