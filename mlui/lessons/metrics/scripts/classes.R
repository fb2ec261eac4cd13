library(yardstick)

# settings

# en: The held-out probabilities of the classes 1, 2, ..., in sorted order.
# pt: As probabilidades das classes 1, 2, ..., em ordem alfabética, nos dados de validação.
data <- read.csv("data.csv")
probabilities <- subset(data, select = -observed)
probabilities[[favoured]] <- weight * probabilities[[favoured]]
observed <- factor(data$observed, levels = seq_along(probabilities))
predicted <- factor(max.col(probabilities, ties.method = "first"), levels = seq_along(probabilities))

# en: Macro averages, which leave out a class whose score is undefined.
# pt: Médias macro, que deixam de fora a classe cuja métrica é indefinida.
print(table(observed, predicted))
cat(sprintf("accuracy: %.3f\n", accuracy_vec(observed, predicted)))
cat(sprintf("precision: %.3f\n", precision_vec(observed, predicted)))
cat(sprintf("recall: %.3f\n", recall_vec(observed, predicted)))
