# settings

# en: Each contest is one random split. Its candidates are already fitted, and are listed in the order tried.
# pt: Cada disputa é uma divisão aleatória. Os candidatos já foram ajustados e estão na ordem em que são testados.
data <- read.csv("data.csv")
candidates <- subset(data, order <= tried)

# en: The winner of a contest has the lowest validation error. Its test error had no say.
# pt: Vence a disputa quem tem o menor erro de validação. O erro de teste não influi na escolha.
ranked <- candidates[order(candidates$validation), ]
winners <- ranked[!duplicated(ranked$contest), ]

cat("validation_rmse:", median(winners$validation), "\n")
cat("test_rmse:", median(winners$test), "\n")
