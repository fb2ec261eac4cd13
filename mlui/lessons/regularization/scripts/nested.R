# en: The inner folds choose the penalty, and the outer fold scores that choice.
# pt: Os folds internos escolhem a penalização, e o fold externo avalia essa escolha.
grids <- c(no_penalty = "0", ridge = ridge_penalties, lasso = lasso_penalties)
for (method in strsplit(methods, " ")[[1]]) {
  penalties <- rev(scan(text = grids[[method]], quiet = TRUE))
  scores <- sapply(1:folds, \(fold) {
    best <- 1
    if (length(penalties) > 1) {
      inner <- lapply(data[startsWith(names(data), paste0("inner_", fold, "_"))], errors, method, penalties)
      best <- which.min(Reduce(`+`, inner))
    }
    errors(data[[paste0("outer_", fold)]], method, penalties)[best]
  })
  cat(paste0(method, "_", metric, ":"), mean(scores), "\n")
}
