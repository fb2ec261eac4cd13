library(tidymodels)

# en: Thirty measurements to learn from, and a thousand new ones.
# pt: Trinta medições para treinar e mil medições novas.
data <- read.csv("trail.csv")
train <- filter(data, part == "train")
new <- filter(data, part == "validation")

# en: The first error keeps falling. The second falls, and then rises.
# pt: O primeiro erro sempre diminui. O segundo diminui e depois aumenta.
for (degree in c(1, 4, 10, 15)) {
  model <- lm(y ~ poly(x, degree), data = train)
  train_error <- rmse_vec(train$y, predict(model, train))
  new_error <- rmse_vec(new$y, predict(model, new))
  cat(sprintf("%d %.2f %.2f\n", degree, train_error, new_error))
}
# -> 4 0.68 1.11
# -> 15 0.56 30.76
