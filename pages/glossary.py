"""Each term in both languages, with its names in tidymodels and scikit-learn."""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlcore.wording import LANGUAGES
from mlui.frame import link, page
from mlui.glossary.search import search, terms
from mlui.text import catalogue, language, t


def row(term: str) -> str:
    entry = catalogue("glossary")[term]
    other = next(each for each in LANGUAGES if each != language())
    in_code = [f"`{entry[library]}`" if entry.get(library) else "" for library in ("r", "python")]
    return f"| **{entry[language()]}** | {entry[other]} | {t(f'{term}.means')} | {' | '.join(in_code)} |"


page.start("glossary")
asked = f"term.{link.texts().get('term')}"  # by a link in a lesson
if asked in terms():
    st.info(f"**{catalogue('glossary')[asked][language()]}.** {t(f'{asked}.means')}")
wanted = st.text_input(
    t("search"), key="search", type="search", live=True, label_visibility="collapsed", placeholder=t("search")
)
if found := search(wanted, language()):
    with st.container(key="glossary"):
        st.markdown("\n".join([t("headings"), "| --- " * 5 + "|", *map(row, found)]))
else:
    st.info(t("nothing"))
