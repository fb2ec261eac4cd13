library(tidymodels)

set.seed(1)
penguins <- na.omit(read.csv("penguins.csv", stringsAsFactors = TRUE))
split <- initial_split(penguins, strata = species)
tree <- decision_tree(mode = "classification", cost_complexity = tune(), min_n = 2)
flow <- workflow(species ~ flipper_length_mm + bill_length_mm, tree)

# en: Cross-validation chooses the cost of a leaf, inside the training set.
# pt: A validação cruzada escolhe o custo de uma folha, dentro da base de treino.
costs <- tibble(cost_complexity = c(0.0001, 0.001, 0.01, 0.1))
search <- tune_grid(flow, vfold_cv(training(split), v = 5), grid = costs, metrics = metric_set(accuracy))
simplest <- select_by_one_std_err(search, desc(cost_complexity), metric = "accuracy")
final <- last_fit(finalize_workflow(flow, simplest), split)

# en: Read the pruned tree's questions, and score it once on the test set.
# pt: Leia as perguntas da árvore podada e avalie-a uma única vez na base de teste.
print(extract_fit_engine(final))
scores <- collect_metrics(final)
cat(sprintf("accuracy %.2f\n", scores$.estimate[scores$.metric == "accuracy"]))
# -> accuracy 0.97
