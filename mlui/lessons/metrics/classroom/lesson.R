library(tidymodels)

# en: Learn on the first 5,000 card holders, and score on the other 5,000. yardstick's positive class is the first level.
# pt: Treine com os primeiros 5.000 clientes e avalie nos outros 5.000. No yardstick, o primeiro nível é o positivo.
data <- read.csv("Default.csv") |> mutate(default = factor(default, c("Yes", "No")))
split <- initial_time_split(data, prop = 0.5)
model <- logistic_reg() |> fit(default ~ balance, data = training(split))
test <- augment(model, testing(split))

# en: Accuracy, precision and recall depend on the threshold. AUC does not.
# pt: A acurácia, a precisão e a sensibilidade dependem do ponto de corte. A AUC não.
scores <- metric_set(accuracy, precision, recall)
for (threshold in c(0.5, 0.2)) {
  test$predicted <- factor(ifelse(test$.pred_Yes >= threshold, "Yes", "No"), c("Yes", "No"))
  result <- scores(test, truth = default, estimate = predicted)
  cat(threshold, sprintf("%.2f", result$.estimate), "\n")
}
cat(sprintf("AUC %.2f\n", roc_auc_vec(test$default, test$.pred_Yes)))
# -> 0.5 0.97 0.68 0.34
# -> 0.2 0.96 0.39 0.61
# -> AUC 0.94
