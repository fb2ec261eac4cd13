"""The `ml-explorer` command: `streamlit run` on localhost, from any folder."""

import sys

from streamlit.web import cli

from mlui import SITE


def main() -> None:
    # Of two values for one flag the later wins, so the user's own --server.address replaces ours.
    cli.main(["run", str(SITE / "app.py"), "--server.address=localhost", *sys.argv[1:]], prog_name="streamlit")
