library(tidymodels)

set.seed(1)
cars <- select(read.csv("Auto.csv"), -name, -origin)
split <- initial_split(cars)

# en: One deep tree, and 500 of them. mtry is the number of predictors drawn at each split.
# pt: Uma árvore profunda e 500 delas. mtry é o número de variáveis sorteadas a cada divisão.
tree <- decision_tree(mode = "regression", cost_complexity = 0, min_n = 2) |>
  last_fit(mpg ~ ., split, metrics = metric_set(rmse))
forest <- rand_forest(mode = "regression", trees = 500, mtry = 2) |>
  last_fit(mpg ~ ., split, metrics = metric_set(rmse))

# en: The out-of-bag RMSE needs no test set. Compare it with the forest's test RMSE.
# pt: O RMSE out-of-bag dispensa a base de teste. Compare-o com o RMSE de teste da floresta.
cat(sprintf("tree %.1f\n", collect_metrics(tree)$.estimate))
cat(sprintf("forest %.1f\n", collect_metrics(forest)$.estimate))
cat(sprintf("out-of-bag %.1f\n", sqrt(extract_fit_engine(forest)$prediction.error)))
# -> tree 3.5
# -> forest 2.5
