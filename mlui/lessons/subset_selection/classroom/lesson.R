data <- na.omit(read.csv("Hitters.csv"))
predictors <- setdiff(names(data), "Salary")
n <- nrow(data)
rss <- function(columns) deviance(lm(reformulate(columns, "Salary"), data))

# en: Forward selection: add the predictor that lowers RSS most. BIC charges for each one, and is lowest at six.
# pt: Seleção forward: entra a variável que mais reduz a SQres. O BIC cobra por cada uma e é mínimo com seis.
chosen <- character()
for (size in 1:8) {
  candidates <- sapply(setdiff(predictors, chosen), \(new) rss(c(chosen, new)))
  chosen <- c(chosen, names(which.min(candidates)))
  bic <- n * log(rss(chosen) / rss("1")) + (size + 1) * log(n)
  cat(sprintf("%d %s %.1f\n", size, chosen[size], bic))
}
# -> 6 Walks -147.9
# -> 7 CWalks -144.8
# -> 8 CRuns -147.4
