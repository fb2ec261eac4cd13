# settings

data <- read.csv("data.csv")
x <- sapply(data[c("x_1", "x_2")], \(values) (values - mean(values)) / sqrt(mean((values - mean(values))^2)))
y <- data$y - mean(data$y)
least_squares <- coef(lm(y ~ x + 0))

# en: Walk round the edge of the region, half a degree at a time, and keep the point with the least RSS.
# pt: Percorre a borda da região, de meio em meio grau, e fica com o ponto de menor SQres.
half_turns <- seq(0, 2, length.out = 721)
circle <- cbind(cospi(half_turns), sinpi(half_turns))
for (power in 1:2) {
  size <- function(slopes) sum(abs(slopes)^power)^(1 / power)
  edge <- budget * size(least_squares) * circle / apply(circle, 1, size)
  answer <- edge[which.min(colSums((y - x %*% t(edge))^2)), ]
  cat(sprintf("%s_%d: %g\n", c("lasso", "ridge")[power], 1:2, answer), sep = "")
}
