library(tidymodels)

# en: XGBoost needs 0/1 columns for categories, but takes missing numbers as they are.
# pt: O XGBoost exige variáveis 0/1 para as categorias, mas aceita números ausentes.
set.seed(1)
credit <- read.csv("credit_data.csv", stringsAsFactors = TRUE)
split <- initial_split(credit, strata = Status)
steps <- recipe(Status ~ ., training(split)) |>
  step_unknown(all_nominal_predictors()) |>
  step_dummy(all_nominal_predictors())

# en: Too few rounds underfit, and too many overfit. Cross-validation chooses, and the test set scores.
# pt: Com poucas rodadas há subajuste; com muitas, sobreajuste. A validação cruzada escolhe, e o teste avalia.
flow <- workflow(steps, boost_tree(mode = "classification", trees = tune(), tree_depth = 4, learn_rate = 0.1))
loss <- metric_set(mn_log_loss)
search <- tune_grid(flow, vfold_cv(training(split), v = 5), grid = tibble(trees = c(10, 80, 400)), metrics = loss)
best <- select_best(search, metric = "mn_log_loss")
final <- last_fit(finalize_workflow(flow, best), split, metrics = loss)

cat(sprintf("rounds %d\nlog loss %.2f\n", best$trees, collect_metrics(final)$.estimate))
# -> rounds 80
