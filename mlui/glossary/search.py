"""Find a term by any of its names: either language, a synonym, an abbreviation, or its name in R or Python."""

import re
import unicodedata
from functools import cache

from mlcore.wording import LANGUAGES
from mlui.text import catalogue

LONGEST_ABBREVIATION = 3


def terms() -> list[str]:
    """The keys of the glossary's entries, such as `term.knn`."""
    return [key for key in catalogue("glossary") if key.startswith("term.") and key.count(".") == 1]


def bare(text: str) -> str:
    """Without capitals or accents, so that Á sorts with A, `vies` finds viés and `r2` finds R²."""
    return "".join(sign for sign in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(sign))


def words_of(text: str) -> list[str]:
    """The words, with British and American spellings made alike."""
    alike = bare(text).replace("z", "s").replace("our", "or")
    return re.findall(r"[^\W_]+", alike)


def singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > LONGEST_ABBREVIATION else word


@cache
def names_of(term: str) -> list[list[str]]:
    """The words of each name. Commas and brackets part one name from the next."""
    written = ",".join(catalogue("glossary")[term].values())
    return [words_of(name) for name in re.split(r"[,()]", written)]


@cache
def words_in(term: str) -> list[str]:
    """The words of all its names, and of its meaning in each language."""
    entries = catalogue("glossary")
    meanings = [entries[f"{term}.means"][language] for language in LANGUAGES]
    return words_of(" ".join([*entries[term].values(), *meanings]))


def search(query: str, language: str) -> list[str]:
    """The terms that `query` names, exact names first. Failing those, the terms whose entry has all its words.

    >>> search("knn", "en"), search("regularization", "pt")[0]
    (['term.knn'], 'term.regularisation')
    """
    ordered = sorted(terms(), key=lambda term: bare(catalogue("glossary")[term][language]))
    words = words_of(query)
    if not words:
        return [] if query.strip() else ordered
    joined = singular("".join(words))  # so that knn, k-NN and k nn are one

    def is_exact(term: str) -> bool:
        return any(singular("".join(name)) == joined for name in names_of(term))

    def is_named(term: str) -> bool:
        return any("".join(name[start:]).startswith(joined) for name in names_of(term) for start in range(len(name)))

    def is_mentioned(term: str) -> bool:
        return all(any(known.startswith(singular(word)) for known in words_in(term)) for word in words)

    named = sorted(filter(is_named, ordered), key=is_exact, reverse=True)
    return named or list(filter(is_mentioned, ordered))
