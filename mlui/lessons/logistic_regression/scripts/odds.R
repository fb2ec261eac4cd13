# settings

# en: y is 1 for the positive class.
# pt: y vale 1 na classe positiva.
data <- read.csv("data.csv")
model <- glm(y ~ x1, family = binomial, data = data)

log_odds <- predict(model, data.frame(x1 = at))
odds <- exp(log_odds)

cat("probability:", odds / (1 + odds), "\n")
cat("odds:", odds, "\n")
cat("log_odds:", log_odds, "\n")
