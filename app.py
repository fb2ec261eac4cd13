"""ML Explorer. Start it with `streamlit run app.py`."""

from mlui.frame import shell

shell.run()
