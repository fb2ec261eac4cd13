"""The app's words. A key is looked up in the page's own `text.toml`, then in the files that all pages share."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from mlcore.notes import Note
from mlcore.wording import Catalogue, Phrase, fill, format_number, read_catalogue
from mlui import PACKAGE, state

SHARED = ("common", "models", "samples", "regression", "classification")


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


def language() -> str:
    return state.run().language


def has(key: str) -> bool:
    return key in with_shared(state.run().page)


def literal(text: Any) -> Phrase:
    """Anyone's text as a Markdown code span, in which no image, link, formula or tag comes to life."""
    line = " ".join(str(text).split())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return Phrase(f"{fence} {line} {fence}" if line else "` `")


def t(key: str, /, **values: Any) -> Phrase:
    """A sentence in Markdown. Numbers follow the language, and strings that are not our own become code spans."""
    run = state.run()
    template = with_shared(run.page)[key][run.language]
    return fill(template, run.language, values, literal) if values else Phrase(template)


def plain(key: str, /, **values: Any) -> str:
    """A sentence for where Markdown is not read: charts, drop-down lists and table cells."""
    run = state.run()
    return str(fill(with_shared(run.page)[key][run.language], run.language, values, str))


def of_page(page: str, key: str) -> Phrase:
    """Another page's sentence, such as its `title`."""
    return Phrase(catalogue(page)[key][language()])


def say(note: Note) -> Phrase:
    """A note or an error from mlcore, in Markdown."""
    return note.text(language(), literal)


def number(value: float, spec: str = "") -> Phrase:
    return Phrase(format_number(value, language(), spec))
