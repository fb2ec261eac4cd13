library(tidymodels)
set.seed(1)

split <- initial_split(na.omit(read.csv("Hitters.csv")))
train <- training(split)

# en: Standardise, and choose λ (penalty) by cross-validation inside the training set. Ridge is mixture = 0.
# pt: Padronize e escolha λ (penalty) por validação cruzada dentro da base de treino. O ridge é mixture = 0.
steps <- recipe(Salary ~ ., train) |>
  step_dummy(all_nominal_predictors()) |>
  step_normalize(all_predictors())
model <- workflow(steps, linear_reg(penalty = tune(), mixture = 1, engine = "glmnet"))
results <- tune_grid(model, vfold_cv(train, v = 10), grid = tibble(penalty = c(1, 3, 10, 30, 100)))
best <- select_best(results, metric = "rmse")

# en: The coefficients that LASSO keeps, per standard deviation. Then the test, once.
# pt: Os coeficientes que o LASSO mantém, por desvio padrão. Depois, o teste, uma única vez.
final <- last_fit(finalize_workflow(model, best), split, metrics = metric_set(rmse))
print(filter(tidy(extract_workflow(final)), estimate != 0))
cat(sprintf("lambda %g, test RMSE %.0f\n", best$penalty, collect_metrics(final)$.estimate))
# -> lambda 10, test RMSE 372
