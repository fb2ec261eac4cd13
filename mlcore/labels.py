"""When two spellings are one label. Fitting, `predict` and scoring all decide it here."""

import re
import unicodedata

import numpy as np
import pandas as pd

TRUTH = {"true": "1", "verdadeiro": "1", "false": "0", "falso": "0"}
WHOLE = re.compile(r"(-?)(\d+)(?:[.,]0{1,2})?")


def as_text(column: pd.Series) -> pd.Series:
    """Labels as text, so that a category read as 1, 1.0 or "1" is one level."""
    text = column.astype("str")
    return text.str.removesuffix(".0") if pd.api.types.is_float_dtype(column) else text


def value_key(label: str) -> str:
    """What two writings of one truth value, or of one whole number, share.

    >>> [value_key(label) for label in ("TRUE", "1.0", "007", "Aa")]
    ['1', '1', '007', 'Aa']
    """
    whole = WHOLE.fullmatch(label)
    return whole[1] + whole[2] if whole else TRUTH.get(label.lower(), label)


def loose_key(label: str) -> str:
    """The same without case, spacing and leading zeros, which a spreadsheet or a typist may change."""
    key = value_key(" ".join(unicodedata.normalize("NFKC", label).split()).casefold())
    return key.lstrip("0") or "0" if key.isdecimal() else key


def match_labels(labels: pd.Index, levels: pd.Index) -> np.ndarray:
    """Each label's position among the levels: its own, or that of the only level spelt like it, or else -1.

    >>> match_labels(pd.Index(["sp ", "7.0", "RJ"]), pd.Index(["007", "SP"])).tolist()
    [1, 0, -1]
    """
    positions = levels.get_indexer(labels)
    for key in (value_key, loose_key):
        strange = np.flatnonzero(positions < 0)
        if not len(strange):
            break
        found: dict[str, int] = {}
        for position, shared in enumerate(map(key, levels.tolist())):
            found[shared] = -1 if shared in found else position
        positions[strange] = [found.get(key(label), -1) for label in labels[strange].tolist()]
    return positions


def one_spelling(column: pd.Series) -> pd.Series | None:
    """The column with the commonest of TRUE, 1 and True, or of 7.0 and 7, throughout. None if it has no such mix."""
    labels = [str(label) for label in pd.Series(column.unique()).dropna().tolist()]
    if len(set(map(value_key, labels))) == len(labels):
        return None
    text = as_text(column)
    usual: dict[str, str] = {}
    return text.map({label: usual.setdefault(value_key(label), label) for label in text.value_counts().index})
