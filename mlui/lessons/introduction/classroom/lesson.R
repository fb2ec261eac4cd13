library(tidymodels)

# en: 1. Split. The column `part` was drawn at random, as initial_validation_split() would do.
# pt: 1. Dividir. A coluna `part` foi sorteada, como faria initial_validation_split().
data <- read.csv("contracts.csv", stringsAsFactors = TRUE)
parts <- split(data, data$part)

# en: 2. Fit one model for each value of the hyperparameter k.
# pt: 2. Ajustar um modelo para cada valor do hiperparâmetro k.
ks <- c(1, 5, 25, 235)
models <- map(ks, \(k) {
  nearest_neighbor(mode = "classification", neighbors = !!k, weight_func = "rectangular") |>
    fit(late ~ instalment, data = parts$train)
})
score <- \(model, rows) accuracy_vec(rows$late, predict(model, rows)$.pred_class)

# en: 3. Choose on the validation set.
# pt: 3. Escolher com a base de validação.
best <- which.max(map_dbl(models, score, parts$validation))

# en: 4. Score the chosen model once, on the test set.
# pt: 4. Avaliar o modelo escolhido uma única vez, na base de teste.
cat(sprintf("k = %d: %.3f\n", ks[best], score(models[[best]], parts$test)))
# -> k = 25: 0.825
