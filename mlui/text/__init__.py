"""The app's words. A key is looked up in the page's own `text.toml`, then in the files that all pages share."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from mlcore.notes import Note
from mlcore.wording import Catalogue, Name, Phrase, fill, format_number, read_catalogue
from mlui import PACKAGE, state

SHARED = ("common", "models", "samples", "regression", "classification")
HARMLESS = re.compile(r"(?!\d+[.)] |-)(?:[^\W_]|[ ,;()/%°'’≠?!+-]|[.:](?!\S))+")  # nothing in it is Markdown


@cache
def files() -> dict[str, Path]:
    """Each shared file under its own name, and each page's `text.toml` under its folder's."""
    shared = {name: PACKAGE / "text" / f"{name}.toml" for name in SHARED}
    return shared | {path.parent.name: path for path in PACKAGE.rglob("text.toml")}


@cache
def catalogue(name: str) -> Catalogue:
    return read_catalogue(files()[name])


@cache
def with_shared(page: str) -> Catalogue:
    return {key: entry for name in (*SHARED, page) if name for key, entry in catalogue(name).items()}


@cache
def own_words(page: str, language: str) -> frozenset[str]:
    return frozenset(entry[language] for key, entry in with_shared(page).items() if not key.startswith("view."))


def language() -> str:
    return state.run().language


def has(key: str) -> bool:
    return key in with_shared(state.run().page)


def literal(text: Any) -> Phrase:
    """Anyone's text as a Markdown code span, in which no image, link, formula or tag comes to life."""
    line = " ".join(str(text).split())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return Phrase(f"{fence} {line} {fence}" if line else "` `")


def escaped(prose: str) -> Phrase:
    """A table's description in Markdown, as it was typed: two prices in R$ make no formula."""
    return Phrase(re.sub(r"([\\`*_\[\]<>$#~|:&])", r"\\\1", " ".join(prose.split())))


def as_prose(words: str) -> Phrase:
    """A few words of a sample's file as they are, or as a code span if Markdown would make something of them."""
    return Phrase(words) if HARMLESS.fullmatch(words) else literal(words)


@contextmanager
def as_in_files() -> Iterator[None]:
    """Within it nothing is renamed: for a visitor's second file, whose columns must be spelt as the table's are."""
    run = state.run()
    names = run.names
    run.names = {}
    try:
        yield
    finally:
        run.names = names


def in_markdown(word: str) -> Phrase:
    """A table's word in a sentence: its readable name if it has one, and else a code span."""
    name = word if isinstance(word, Name) else state.run().names.get(word)
    if name is None:
        return literal(word)
    return name if HARMLESS.fullmatch(name.with_unit(name)) else literal(name)


def in_plain(word: str) -> str:
    """A table's word in the middle of plain text: its readable name if it has one."""
    return word if isinstance(word, Phrase) else state.run().names.get(word) or word


def label(word: str) -> str:
    """A column, level or model term on its own, as in a list or a legend: "Braking distance" for `dist`."""
    name = state.run().names.get(word)
    return name.label if name else word


def heading(word: str) -> str:
    """The same with its unit, as over an axis or a table's column: "Braking distance (feet)"."""
    name = state.run().names.get(word)
    return name.heading if name else word


def title_of(word: str) -> Phrase:
    """The `heading` in Markdown, as over a control."""
    return as_prose(heading(word)) if state.run().names.get(word) else literal(word)


def named_table(frame: pd.DataFrame) -> pd.DataFrame:
    """A table with readable names in its header and its cells. A cell of digits may be a result, and stays."""

    def cell(value: Any) -> Any:
        return label(value) if isinstance(value, str) and not value.lstrip("-").isdigit() else value

    words = frame.select_dtypes(["object", "str"]).columns
    named = frame.assign(**{name: frame[name].map(cell) for name in words})
    header = [heading(name) for name in frame.columns]
    return named.set_axis(header, axis=1) if len(set(header)) == len(header) else named


@dataclass(frozen=True)
class Quantity:
    number: str
    unit: str

    def text(self, language: str, quote: Callable[[str], str]) -> Phrase:
        return Phrase(f"{self.number} {self.unit if quote is in_plain else as_prose(self.unit)}")


def quantity(column: str, value: float) -> Phrase | Quantity:
    """A column's value with its unit, for `t` or `plain`: "26 mph". Without a known unit, the number alone."""
    name = state.run().names.get(column)
    written = number(value)
    if not (name and name.unit):
        return written
    forms = name.unit.split("|")
    unit = forms[0] if written.lstrip("+-") == "1" else forms[-1]
    return Quantity(written, unit)


def event_key(target: str, level: str) -> str:
    return f"{target} = {level}"


@dataclass(frozen=True)
class Event:
    """A class as something that happens, for `t` or `plain`: "a late payment". Without such words, `late` = `yes`."""

    target: str
    level: Any

    def text(self, language: str, quote: Callable[[str], str]) -> Phrase:
        key = event_key(self.target, str(self.level))
        words = quote(key) if state.run().names.get(key) else event_key(quote(self.target), quote(str(self.level)))
        return words if isinstance(words, Phrase) else Phrase(words)


def with_term_links(template: str) -> str:
    """Turn `[words](term:name)` into a link to the glossary's `term.name`, with its meaning as the tooltip."""

    def address(found: re.Match[str]) -> str:
        meaning = re.sub(r'["{}$|]', "", catalogue("glossary")[f"term.{found[1]}.means"][language()])
        return f'](glossary?term={found[1]}&lang={language()} "{meaning}")'

    return re.sub(r"\]\(term:(\w+)\)", address, template)


def t(key: str, /, **values: Any) -> Phrase:
    """A sentence in Markdown. Numbers follow the language, and a table's words become readable names or code spans."""
    run = state.run()
    template = with_term_links(with_shared(run.page)[key][run.language])
    return fill(template, run.language, values, in_markdown) if values else Phrase(template)


def plain(key: str, /, **values: Any) -> str:
    """A sentence for where Markdown is not read: charts, drop-down lists and table cells."""
    run = state.run()
    return str(fill(with_shared(run.page)[key][run.language], run.language, values, in_plain))


def of_page(page: str, key: str) -> Phrase:
    """Another page's sentence, such as its `title`."""
    return Phrase(catalogue(page)[key][language()])


def say(note: Note) -> Phrase:
    """A note or an error from mlcore, in Markdown."""
    return note.text(language(), in_markdown)


def bullets(sentences: Iterable[str]) -> str:
    """A Markdown list of the sentences that are not empty."""
    return "\n".join(f"- {sentence}" for sentence in sentences if sentence)


def number(value: float, spec: str = "") -> Phrase:
    return Phrase(format_number(value, language(), spec))
