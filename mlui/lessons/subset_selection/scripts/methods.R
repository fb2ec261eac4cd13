everything <- rep(TRUE, length(y))
for (each in strsplit(methods, " ")[[1]]) {
  cat(paste0(each, "_rss:"), sum((y - least_squares(everything, search(everything, each)))^2), "\n")
}
