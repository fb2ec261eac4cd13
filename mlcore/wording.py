"""Sentences in English and Portuguese: catalogues, placeholders and number formats."""

import math
import numbers
import re
import string
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

LANGUAGES = ("en", "pt")
LONGEST_LIST = 8
LONGEST_TEXT = 80
SWAP_MARKS = str.maketrans(",.", ".,")
SENTENCE_START = re.compile(r"(^|[.?] |\n)\**$")

Catalogue = dict[str, dict[str, str]]


class Phrase(str):
    """Words of our own. Any other string in a sentence is taken for the user's, and is quoted."""


class Name(Phrase):
    """The readable name of a column or a level, as it stands in mid-sentence.

    >>> name = Name.of("braking distance", "Braking distance", "foot|feet")
    >>> name.heading, fill("{y} rises. So does {y:unit}.", "en", {"y": name}, lambda word: word)
    ('Braking distance (feet)', 'Braking distance rises. So does braking distance (feet).')
    """

    label: str  # as it stands alone
    unit: str  # or its singular and plural, around a bar

    @classmethod
    def of(cls, words: str, label: str = "", unit: str = "") -> "Name":
        name = cls(words)
        name.label = label or words
        name.unit = unit
        return name

    @property
    def heading(self) -> str:
        return self.with_unit(self.label)

    def with_unit(self, words: str) -> str:
        return f"{words} ({self.unit.split('|')[-1]})" if self.unit else words


def capitalised(words: str) -> str:
    """With a capital, unless the first word has its own, as pH does."""
    return words[0].upper() + words[1:] if words.split()[0].islower() else words


@runtime_checkable
class Worded(Protocol):
    """A value that writes itself into a sentence, such as a formula of the user's columns."""

    def text(self, language: str, quote: Callable[[str], str]) -> Phrase: ...


def read_catalogue(path: Path) -> Catalogue:
    """Read lines such as `goal.hint.en = "..."` into `{"goal.hint": {"en": ..., "pt": ...}}`."""

    def entries(table: dict[str, Any], keys: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str]]]:
        sentences = {key: value.strip() for key, value in table.items() if isinstance(value, str)}
        if sentences:
            yield ".".join(keys), sentences
        for key, value in table.items():
            if isinstance(value, dict):
                yield from entries(value, (*keys, key))

    return dict(entries(tomllib.loads(path.read_text(encoding="utf-8")), ()))


def format_number(value: float, language: str = "en", spec: str = "") -> str:
    """Write a number as the language does: by default whole, or with four significant digits.

    >>> format_number(1234567.8), format_number(0.012345, "pt"), format_number(0.125, "pt", ".1%")
    ('1,234,568', '0,01235', '12,5%')
    """
    if not math.isfinite(value):
        return "–"
    if spec:
        text = format(value, spec)
    elif 1000 <= abs(value) < 1e15:
        text = f"{value:,.0f}"
    else:
        text = f"{value + 0.0:,.4g}"  # adding zero turns -0.0 into 0.0
    return text.translate(SWAP_MARKS) if language == "pt" else text


def in_quotes(text: str) -> str:
    return f"“{text}”"


def in_mid_sentence(name: str) -> str:
    """A label without its capital, unless it is an acronym or a name such as XGBoost.

    >>> [in_mid_sentence(name) for name in ("Log loss", "Árvore de decisão", "RMSE", "R²", "XGBoost")]
    ['log loss', 'árvore de decisão', 'RMSE', 'R²', 'XGBoost']
    """
    return type(name)(name[0].lower() + name[1:]) if name[1:2].islower() else name


def fill(template: str, language: str, values: Mapping[str, Any], quote: Callable[[str], str] = in_quotes) -> Phrase:
    """Fill `{name}`, `{share:.0%}`, `{count:row|rows}` and `{metric:lower}`. Lists are joined; users' text is quoted.

    >>> fill("{n} {n:row|rows} in {columns}", "en", {"n": 1, "columns": ["a", "b"]})
    '1 row in “a”, “b”'
    >>> fill("Tied with {models:lower}", "en", {"models": [Phrase("Random forest"), Phrase("XGBoost")]})
    'Tied with random forest, XGBoost'
    """

    def word(value: Any, spec: str) -> str:
        if "|" in spec:
            return spec.split("|")[int(value != 1)]
        if spec == "unit":
            name = word(value, "")
            return Name.of(name.with_unit(name)) if isinstance(name, Name) else name
        if spec == "lower" and isinstance(value, str) and not isinstance(value, Name):
            value = in_mid_sentence(value)
        if isinstance(value, Phrase) and not isinstance(value, Name):  # a name is still somebody else's text
            return value
        if isinstance(value, Worded):
            return value.text(language, quote)
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return format_number(value, language, spec)  # type: ignore[arg-type]
        if isinstance(value, list | tuple):
            rest = len(value) - LONGEST_LIST
            separator = "; " if language == "pt" and any(isinstance(item, float) for item in value) else ", "
            shown = separator.join(word(item, spec) for item in value[:LONGEST_LIST])
            return shown + (f" … (+{rest})" if rest > 0 else "")
        text = value if isinstance(value, Name) else str(value)
        return quote(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…")

    written = ""
    for text, name, spec, _ in string.Formatter().parse(template):
        written += text
        filling = word(values[name], spec or "") if name else ""
        if isinstance(filling, Name) and template.endswith((".", "?")) and SENTENCE_START.search(written):
            filling = capitalised(filling)
        written += filling
    return Phrase(written)
