set.seed(1)

# en: Draw 40 points from y = 2 sin(x) + noise, fit a polynomial, and predict at x = 2.
# pt: Sorteia 40 pontos de y = 2 sen(x) + ruído, ajusta um polinômio e prevê em x = 2.
prediction <- function(degree) {
  x <- runif(40, 0, 10)
  y <- 2 * sin(x) + rnorm(40)
  predict(lm(y ~ poly(x, degree)), data.frame(x = 2))
}

# en: Over many samples, the line has more bias, and degree 7 has more variance.
# pt: Em muitas amostras, a reta tem mais viés, e o grau 7 tem mais variância.
for (degree in c(1, 7)) {
  predictions <- replicate(2000, prediction(degree))
  bias <- mean(predictions) - 2 * sin(2)
  cat(sprintf("degree %d: bias^2 %.2f, variance %.2f\n", degree, bias^2, var(predictions)))
}
# -> degree 1: bias^2 1.92, variance 0.14
# -> degree 7: bias^2 0.00, variance 0.21
