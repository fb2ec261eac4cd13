library(tidymodels)
set.seed(1)

# en: Set the test set aside before anything else.
# pt: Antes de tudo, separe a base de teste.
split <- initial_split(na.omit(read.csv("Hitters.csv")))
train <- training(split)

# en: Choose k by five-fold cross-validation. In a workflow, each fold does its own standardising.
# pt: Escolha k por validação cruzada com cinco folds. No workflow, cada fold faz a sua padronização.
steps <- recipe(Salary ~ Years + Hits + Walks + CRBI, train) |> step_normalize(all_predictors())
model <- workflow(steps, nearest_neighbor("regression", neighbors = tune(), weight_func = "rectangular"))
results <- tune_grid(model, vfold_cv(train, v = 5), grid = tibble(neighbors = c(1, 5, 10, 20, 50)))
best <- show_best(results, metric = "rmse", n = 1)
cat(sprintf("k %d, CV RMSE %.0f\n", best$neighbors, best$mean))

# en: Refit the winner on the whole training set, and test it once.
# pt: Reajuste o vencedor com toda a base de treino e teste-o uma única vez.
final <- last_fit(finalize_workflow(model, best["neighbors"]), split, metrics = metric_set(rmse))
cat(sprintf("test RMSE %.0f\n", collect_metrics(final)$.estimate))
# -> k 5, CV RMSE 285
# -> test RMSE 344
