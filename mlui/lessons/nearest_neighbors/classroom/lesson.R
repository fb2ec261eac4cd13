library(tidymodels)

# en: A penguin's species, from its bill (mm) and its mass (g). Learn on 2007 and 2008, and score on 2009.
# pt: A espécie do pinguim, pelo bico (mm) e pela massa (g). Treine com 2007 e 2008 e avalie em 2009.
data <- read.csv("penguins.csv", stringsAsFactors = TRUE) |> drop_na(bill_length_mm, body_mass_g)
train <- filter(data, year < 2009)
test <- filter(data, year == 2009)

# en: Standardise, or the grams would swamp the millimetres. "rectangular" gives each neighbour one vote.
# pt: Padronize, ou os gramas dominariam os milímetros. "rectangular" dá um voto a cada vizinho.
steps <- recipe(species ~ bill_length_mm + body_mass_g, data = train) |> step_normalize(all_predictors())
knn <- nearest_neighbor(mode = "classification", neighbors = 5, weight_func = "rectangular")
model <- workflow(steps, knn) |> fit(train)

score <- augment(model, test) |> accuracy(species, .pred_class)
cat(sprintf("standardised %.2f\n", score$.estimate))
# -> standardised 0.96
