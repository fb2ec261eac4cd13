"""ML Explorer. Start it with `streamlit run app.py`."""

from mlui import shell

shell.run()
