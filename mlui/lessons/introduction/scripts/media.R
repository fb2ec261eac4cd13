# settings

# en: One cubic curve for each medium.
# pt: Uma curva cúbica para cada mídia.
data <- read.csv("data.csv")
model <- lm(sales ~ poly(tv, 3) + poly(radio, 3) + poly(newspaper, 3), data = data)

# en: What a medium adds: the prediction with its budget, less the prediction without.
# pt: O que uma mídia acrescenta: a previsão com a verba menos a previsão sem ela.
nothing <- data.frame(tv = 0, radio = 0, newspaper = 0)
for (medium in names(nothing)) {
  spent <- nothing
  spent[[medium]] <- budget
  cat(paste0(medium, ":"), predict(model, spent) - predict(model, nothing), "\n")
}
