library(yardstick)

# settings

# en: The linear model's held-out predictions. "draw" is standard normal noise.
# pt: As previsões do modelo linear nos dados de validação. "draw" é um ruído normal padrão.
data <- read.csv("data.csv")
observed <- data$observed

# en: The shift, the noise and the outlier are in standard deviations of the target.
# pt: O deslocamento, o ruído e o outlier estão em desvios padrão da variável resposta.
change <- shift + noise * data$draw
lowest <- which.min(data$predicted)
change[lowest] <- change[lowest] + outlier
predicted <- data$predicted + sqrt(mean((observed - mean(observed))^2)) * change
if (make_zero) observed[which.min(abs(observed))] <- 0

cat("rmse:", rmse_vec(observed, predicted), "\n")
cat("mse:", mean((observed - predicted)^2), "\n")
cat("mae:", mae_vec(observed, predicted), "\n")
if (all(observed != 0)) cat("mape:", mape_vec(observed, predicted), "\n")
cat("r2:", rsq_trad_vec(observed, predicted), "\n")
cat("squared_correlation:", rsq_vec(observed, predicted), "\n")
