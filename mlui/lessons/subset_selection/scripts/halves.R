choice <- function(train) toString(sort(search(train, method)))
sets <- apply(data[startsWith(names(data), "split_")] == "train", 2, choice)
cat("different_sets:", length(unique(sets)), "\n")
cat("same_as_whole_table:", sum(sets == choice(rep(TRUE, length(y)))), "\n")
