library(yardstick)

# settings

# en: The held-out predictions of the model. "observed" is 1 for the positive class.
# pt: As previsões do modelo nos dados de validação. "observed" vale 1 na classe positiva.
data <- read.csv("data.csv")

# en: yardstick takes the first level as the positive one.
# pt: O yardstick considera positivo o primeiro nível.
observed <- factor(data$observed, levels = c(1, 0))
predicted <- factor(as.integer(data$probability >= threshold), levels = c(1, 0))

print(table(observed, predicted))
cat(sprintf("accuracy: %.3f\n", accuracy_vec(observed, predicted)))
cat(sprintf("recall: %.3f\n", recall_vec(observed, predicted)))
cat(sprintf("specificity: %.3f\n", spec_vec(observed, predicted)))
cat(sprintf("kappa: %.3f\n", kap_vec(observed, predicted)))
if (any(predicted == 1)) {
  cat(sprintf("precision: %.3f\n", precision_vec(observed, predicted)))
  cat(sprintf("f1: %.3f\n", f_meas_vec(observed, predicted)))
}
cat("auc:", roc_auc_vec(observed, data$probability), "\n")
