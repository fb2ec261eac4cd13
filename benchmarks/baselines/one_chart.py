"""The least that an app on these libraries can take to start: import them, and draw one chart."""

import altair as alt
import pandas as pd
import sklearn.ensemble
import sklearn.linear_model
import sklearn.neighbors  # noqa: F401
import streamlit as st
import xgboost  # noqa: F401

st.altair_chart(alt.Chart(pd.DataFrame({"x": [1, 2, 3], "y": [1, 4, 9]})).mark_point().encode(x="x", y="y"))
