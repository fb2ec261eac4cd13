# settings

# en: The coefficients that minimise RSS + λ Σβ² solve (X'X + λI) β = X'y.
# pt: Os coeficientes que minimizam SQres + λ Σβ² resolvem (X'X + λI) β = X'y.
data <- read.csv("data.csv")
x <- as.matrix(data[c("reading", "exercises")])
slopes <- solve(t(x) %*% x + strength * diag(2), t(x) %*% data$mark)

cat("reading:", slopes[1], "\n")
cat("exercises:", slopes[2], "\n")
cat("rss:", sum((data$mark - x %*% slopes)^2), "\n")
cat("penalty:", strength * sum(slopes^2), "\n")
