# settings

data <- read.csv("data.csv")
train <- subset(data, part == "train")
validation <- subset(data, part == "validation")

# en: Least squares. poly() gives the same curve as 1, x, x², ... with less rounding error.
# pt: Mínimos quadrados. poly() dá a mesma curva que 1, x, x², ... com menos erro de arredondamento.
curve <- lm(if (degree > 0) y ~ poly(x, degree) else y ~ 1, data = train)
rmse <- function(rows) sqrt(mean((rows$y - predict(curve, rows))^2))

cat("rmse:", rmse(validation), "\n")
cat("train_rmse:", rmse(train), "\n")
