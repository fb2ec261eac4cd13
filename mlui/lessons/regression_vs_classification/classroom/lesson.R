library(tidymodels)

# en: Regression: the target is a number, the braking distance in feet.
# pt: Regressão: a resposta é um número, a distância de frenagem em pés.
cars <- read.csv("cars.csv")
line <- linear_reg() |> fit(dist ~ speed, data = cars)
distance <- predict(line, tibble(speed = 15))$.pred
cat(sprintf("%.2f\n", distance))
# -> 41.41

# en: Classification: the target is a class, whether a customer fails to pay the card.
# pt: Classificação: a resposta é uma classe, se o cliente deixa de pagar o cartão.
customers <- read.csv("Default.csv", stringsAsFactors = TRUE)
curve <- logistic_reg() |> fit(default ~ balance, data = customers)

# en: The model gives a probability, and the threshold of 0.5 turns it into a class.
# pt: O modelo dá uma probabilidade, e o ponto de corte de 0,5 a transforma em classe.
new <- augment(curve, tibble(balance = 2000))
cat(sprintf("%.2f %s\n", new$.pred_Yes, new$.pred_class))
# -> 0.59 Yes
