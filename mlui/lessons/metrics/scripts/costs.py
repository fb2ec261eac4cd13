import pandas as pd

# settings

# en: The held-out predictions of the model. "observed" is 1 for the positive class.
# pt: As previsões do modelo nos dados de validação. "observed" vale 1 na classe positiva.
data = pd.read_csv("data.csv", float_precision="round_trip")
is_positive = data["observed"] == 1
is_flagged = data["probability"] >= threshold

misses = (is_positive & ~is_flagged).sum()
alarms = (~is_positive & is_flagged).sum()

print("cost:", (miss_cost * misses + alarm_cost * alarms) / len(data))
print("cost_without_model:", min(miss_cost * is_positive.mean(), alarm_cost * (~is_positive).mean()))
