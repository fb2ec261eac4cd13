"""What visitors see of an unexpected error."""

import streamlit as st


def hide_tracebacks() -> None:
    """Community Cloud overrides config.toml with a value that shows the stack. A developer's "full" is respected."""
    if st.get_option("client.showErrorDetails") not in ("none", "full"):
        st.set_option("client.showErrorDetails", "none")
