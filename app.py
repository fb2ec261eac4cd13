"""ML Explorer. Start it with `streamlit run app.py`."""

import mlcore  # noqa: F401  # whole and first, or visits to a waking server would import its parts in clashing orders
from mlui.frame import shell
from mlui.server.errors import hide_tracebacks

hide_tracebacks()
shell.run()
