# settings

ride <- read.csv("data.csv")

# en: Start from a price of zero, and move against the gradient.
# pt: Partir do preço zero e andar no sentido contrário ao do gradiente.
b <- 0
for (i in seq_len(steps)) {
  gradient <- -2 * (ride$fare - b * ride$km) * ride$km
  b <- b - rate * gradient
}

cat("b:", b, "\n")
cat("cost:", (ride$fare - b * ride$km)^2, "\n")
