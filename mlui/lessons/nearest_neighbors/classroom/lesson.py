import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# en: A penguin's species, from its bill (mm) and its mass (g). Learn on 2007 and 2008, and score on 2009.
# pt: A espécie do pinguim, pelo bico (mm) e pela massa (g). Treine com 2007 e 2008 e avalie em 2009.
columns = ["bill_length_mm", "body_mass_g"]
data = pd.read_csv("penguins.csv").dropna(subset=columns)
train = data[data["year"] < 2009]
test = data[data["year"] == 2009]

# en: Without standardising, the grams swamp the millimetres.
# pt: Sem padronizar, os gramas dominam os milímetros.
raw = KNeighborsClassifier(n_neighbors=5)
standardised = make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=5))
for name, model in {"raw": raw, "standardised": standardised}.items():
    model.fit(train[columns], train["species"])
    print(f"{name} {model.score(test[columns], test['species']):.2f}")
# -> raw 0.86
# -> standardised 0.96
