"""ML Explorer. Start it with `streamlit run app.py`."""

from mlui.frame import shell
from mlui.server.errors import hide_tracebacks

hide_tracebacks()
shell.run()
