# settings

# en: The levels are numbered. Two classes are coded 0 and 1, and their Gini is twice their variance.
# pt: Os níveis estão numerados. Duas classes viram 0 e 1, e o Gini delas é o dobro da variância.
data <- read.csv("data.csv")
in_order <- names(sort(tapply(data$y, data$level, mean)))

# en: The share of the impurity that is removed by sending the first levels left.
# pt: A fração da impureza eliminada ao mandar os primeiros níveis para a esquerda.
gain <- function(count) {
  goes_left <- data$level %in% in_order[1:count]
  var(ave(data$y, goes_left)) / var(data$y)
}

cat("gain:", gain(levels_left), "\n")
cat("best_gain:", max(sapply(1:(length(in_order) - 1), gain)), "\n")
