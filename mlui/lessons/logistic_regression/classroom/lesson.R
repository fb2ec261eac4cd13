library(tidymodels)

# en: Does a card holder default, given the balance owed? glm models the second level, "Yes".
# pt: O cliente do cartão fica inadimplente, dado o saldo devedor? O glm modela o segundo nível, "Yes".
data <- read.csv("Default.csv", stringsAsFactors = TRUE)
model <- logistic_reg() |> fit(default ~ balance, data = data)

# en: The line of the log-odds, and the odds ratio for 100 dollars more.
# pt: A reta do log-odds e a razão de chances para 100 dólares a mais.
a <- tidy(model)$estimate[1]
b <- tidy(model)$estimate[2]
cat(sprintf("%.2f %.4f %.2f\n", a, b, exp(100 * b)))
# -> -10.65 0.0055 1.73

# en: The probability at a balance of 2,000 dollars, and the log loss on the training set.
# pt: A probabilidade com saldo de 2.000 dólares e a log loss na base de treino.
probability <- predict(model, tibble(balance = 2000), type = "prob")$.pred_Yes
loss <- augment(model, data) |> mn_log_loss(default, .pred_Yes, event_level = "second")
cat(sprintf("%.3f %.4f\n", probability, loss$.estimate))
# -> 0.586 0.0798
