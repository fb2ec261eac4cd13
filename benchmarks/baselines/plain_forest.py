"""The page to beat: a forest lesson written the usual way. It refits on each move, and runs on Streamlit's defaults."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier

size = st.sidebar.slider("trees", 1, 300, 100)
points, labels = make_moons(400, noise=0.3, random_state=0)
train, test = slice(300), slice(300, None)
forest = RandomForestClassifier(size, random_state=0).fit(points[train], labels[train])

across, up = (axis.ravel() for axis in np.meshgrid(np.linspace(-2, 3, 60), np.linspace(-1.5, 2, 60)))
surface = pd.DataFrame({"x": across, "y": up, "x2": across + 5 / 59, "y2": up + 3.5 / 59})
surface["p"] = forest.predict_proba(np.column_stack([across, up]))[:, 1]
rows = pd.DataFrame({"x": points[train, 0], "y": points[train, 1], "label": labels[train]})
st.altair_chart(
    alt.Chart(surface).mark_rect().encode(x="x", x2="x2", y="y", y2="y2", color="p")
    + alt.Chart(rows).mark_point().encode(x="x", y="y", shape="label:N")
)

sizes = np.arange(1, size + 1)
shares = np.cumsum([tree.predict_proba(points[test])[:, 1] for tree in forest], axis=0) / sizes[:, None]
errors = pd.DataFrame({"trees": sizes, "error": ((shares > 0.5) != labels[test]).mean(axis=1)})
st.altair_chart(alt.Chart(errors).mark_line().encode(x="trees", y="error"))

importance = pd.DataFrame({"column": ["x", "y"], "importance": forest.feature_importances_})
st.altair_chart(alt.Chart(importance).mark_bar().encode(x="importance", y="column"))
