# settings

# en: The held-out predictions of the model. "observed" is 1 for the positive class.
# pt: As previsões do modelo nos dados de validação. "observed" vale 1 na classe positiva.
data <- read.csv("data.csv")
is_positive <- data$observed == 1
is_flagged <- data$probability >= threshold

misses <- sum(is_positive & !is_flagged)
alarms <- sum(!is_positive & is_flagged)

cat("cost:", (miss_cost * misses + alarm_cost * alarms) / nrow(data), "\n")
cat("cost_without_model:", min(miss_cost * mean(is_positive), alarm_cost * mean(!is_positive)), "\n")
