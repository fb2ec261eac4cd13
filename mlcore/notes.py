"""Notes and errors. Each is an id and values; its sentences are in `messages/`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mlcore.wording import Catalogue, Phrase, fill, in_quotes, read_catalogue


@cache
def messages() -> Catalogue:
    files = sorted(Path(__file__).with_name("messages").glob("*.toml"))
    return {key: entry for path in files for key, entry in read_catalogue(path).items()}


@dataclass(frozen=True, init=False, repr=False)
class Note:
    """Something that the user should know. `str()` gives the English sentence, and `text("pt")` the Portuguese.

    Args:
        id: The message's key in `messages/`, by which a program can tell notes apart.
        **values: What fills the sentence's gaps.

    >>> note = Note("missing_columns", columns=["price"])
    >>> note.id, note.values, "price" in str(note)
    ('missing_columns', {'columns': ['price']}, True)
    """

    id: str
    values: dict[str, Any]

    def __init__(self, id: str, /, **values: Any) -> None:
        object.__setattr__(self, "id", id)
        object.__setattr__(self, "values", values)

    def text(self, language: str = "en", quote: Callable[[str], str] = in_quotes) -> Phrase:
        return fill(messages()[self.id][language], language, self.values, quote)

    def __str__(self) -> str:
        return str(self.text())

    def __repr__(self) -> str:
        return f"<{self.id}: {self}>"


class InputError(ValueError):
    """Input that cannot be used. Its `note` names the cause, and `str()` gives that sentence in English.

    Args:
        id: The message's key in `messages/`, by which a program can tell causes apart.
        **values: What fills the sentence's gaps.

    >>> import mlcore, pandas as pd
    >>> try:
    ...     mlcore.define(pd.DataFrame({"price": [1, 2], "sales": [4, 3]}), "profit")
    ... except InputError as error:
    ...     print(error.id, error.values["columns"])
    missing_columns ['profit']
    """

    def __init__(self, id: str, /, **values: Any) -> None:
        super().__init__(id)
        self.id = id
        self.values = values
        self.note = Note(id, **values)

    def __str__(self) -> str:
        return str(self.note)
