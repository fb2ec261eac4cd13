# settings

# en: y is 1 for the positive class.
# pt: y vale 1 na classe positiva.
data <- read.csv("data.csv")
model <- glm(y ~ x1 + x2, family = binomial, data = data)

is_positive <- predict(model, type = "response") >= threshold

cat("predicted_positive:", sum(is_positive), "\n")
cat("accuracy:", mean(is_positive == data$y), "\n")
