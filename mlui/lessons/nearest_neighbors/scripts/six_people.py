import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

# settings

people = pd.read_csv("data.csv")
new = pd.DataFrame({"weight": [weight], "height": [height]})

# en: Euclidean distance, in kg and cm. A tied vote goes to the smallest size.
# pt: Distância euclidiana, em kg e cm. No empate, vence o menor tamanho.
model = KNeighborsClassifier(k).fit(people[["weight", "height"]], people["size"])
distances, _ = model.kneighbors(new)

print("farthest_neighbour:", distances.max())
print("size:", model.predict(new)[0])
