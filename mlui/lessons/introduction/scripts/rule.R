# settings

# en: The rule predicts each market's sales. A miss counts the same above and below.
# pt: A regra prevê as vendas de cada mercado. Errar para mais ou para menos conta igual.
data <- read.csv("data.csv")
predicted <- base + slope * data$budget
cat("mean_miss:", mean(abs(data$sales - predicted)), "\n")
