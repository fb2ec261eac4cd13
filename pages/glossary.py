"""Each term in both languages, with its names in tidymodels and scikit-learn."""

import unicodedata

import streamlit as st

from mlcore.wording import LANGUAGES
from mlui.frame import page
from mlui.text import catalogue, language, t


def bare(words: str) -> str:
    """Without capitals or accents, so that Á sorts with A, and `vies` finds viés."""
    return "".join(sign for sign in unicodedata.normalize("NFD", words.casefold()) if not unicodedata.combining(sign))


page.start("glossary")
entries = catalogue("glossary")
languages = sorted(LANGUAGES, key=lambda each: each != language())
wanted = st.text_input(t("search"), type="search", live=True, label_visibility="collapsed", placeholder=t("search"))

rows = []
for key in (key for key in entries if key.startswith("term.") and key.count(".") == 1):
    first, second = (entries[key][each] for each in languages)
    names = [f"`{name}`" if (name := entries[key].get(library)) else "" for library in ("r", "python")]
    rows.append(f"| **{first}** | {second} | {t(f'{key}.means')} | {' | '.join(names)} |")
if found := [row for row in sorted(rows, key=bare) if bare(wanted.strip()) in bare(row)]:
    with st.container(key="glossary"):
        st.markdown("\n".join([t("headings"), "| --- " * 5 + "|", *found]))
else:
    st.info(t("nothing"))
