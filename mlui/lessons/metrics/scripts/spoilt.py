import pandas as pd
from sklearn import metrics

# settings

# en: The linear model's held-out predictions. "draw" is standard normal noise.
# pt: As previsões do modelo linear nos dados de validação. "draw" é um ruído normal padrão.
data = pd.read_csv("data.csv")
observed = data["observed"].copy()

# en: The shift, the noise and the outlier are in standard deviations of the target.
# pt: O deslocamento, o ruído e o outlier estão em desvios padrão da variável resposta.
change = shift + noise * data["draw"]
change[data["predicted"].idxmin()] += outlier
predicted = data["predicted"] + observed.std(ddof=0) * change
if make_zero:
    observed[observed.abs().idxmin()] = 0

print("rmse:", metrics.root_mean_squared_error(observed, predicted))
print("mse:", metrics.mean_squared_error(observed, predicted))
print("mae:", metrics.mean_absolute_error(observed, predicted))
if (observed != 0).all():
    print("mape:", 100 * metrics.mean_absolute_percentage_error(observed, predicted))
print("r2:", metrics.r2_score(observed, predicted))
print("squared_correlation:", observed.corr(predicted) ** 2)
