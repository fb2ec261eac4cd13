# settings

people <- read.csv("data.csv")

# en: Euclidean distance, in kg and cm. A tied vote goes to the smallest size.
# pt: Distância euclidiana, em kg e cm. No empate, vence o menor tamanho.
people$distance <- sqrt((people$weight - weight)^2 + (people$height - height)^2)
nearest <- head(people[order(people$distance), ], k)
votes <- table(nearest$size)

cat("farthest_neighbour:", max(nearest$distance), "\n")
cat("size:", names(which.max(votes)), "\n")
