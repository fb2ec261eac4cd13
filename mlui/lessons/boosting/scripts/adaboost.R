library(rpart)

# settings

data <- read.csv("data.csv")
data$y <- factor(data$y)
limits <- rpart.control(maxdepth = 1, minsplit = 2, minbucket = 1, cp = -1, xval = 0)
row_weights <- rep(1 / nrow(data), nrow(data))
votes <- matrix(0, nrow(data), nlevels(data$y))

# en: rpart breaks ties in its own way, so its count may differ a little from the app's.
# pt: O rpart desempata a seu modo, por isso a contagem pode diferir um pouco da do aplicativo.
for (round in seq_len(rounds)) {
  stump <- rpart(y ~ ., data, weights = row_weights, control = limits)
  predicted <- predict(stump, data, type = "class")
  missed <- predicted != data$y
  error <- sum(row_weights[missed])
  # en: A better stump has more say in the vote, and the rows that it missed gain weight.
  # pt: Um stump melhor pesa mais na votação, e as observações que ele errou ganham peso.
  say <- if (error > 0) log((1 - error) / error) + log(nlevels(data$y) - 1) else 1
  chosen <- cbind(seq_len(nrow(data)), as.integer(predicted))
  votes[chosen] <- votes[chosen] + say
  row_weights <- ifelse(missed, row_weights * exp(say), row_weights)
  row_weights <- row_weights / sum(row_weights)
}

cat("rows_missed:", sum(max.col(votes, "first") != as.integer(data$y)), "\n")
