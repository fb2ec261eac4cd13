"""The TOML file that describes a sample table. sample_data/README.md gives its keys."""

import difflib
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jsonschema

from mlcore.notes import InputError
from mlcore.problem import TASKS
from mlcore.tables import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS
from mlcore.teaching.simulate import SIMULATIONS
from mlcore.wording import LANGUAGES


def record(**keys: Any) -> dict[str, Any]:
    return {"type": "object", "properties": keys, "additionalProperties": False, "title": "section"}


def section(entry: Any) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": entry, "title": "section"}


# Each `title` ends the key of the message that says what was expected: `sample.expected.<title>`.
TEXT = {"type": "string", "pattern": r"\S", "title": "text"}
NAMES = {"type": "array", "items": TEXT, "title": "names"}
WORDS = record(**dict.fromkeys(LANGUAGES, TEXT)) | TEXT | {"type": ["string", "object"], "minProperties": 1}
READING = {"decimal": DECIMAL_MARKS, "date_order": DATE_ORDERS, "encoding": ENCODINGS}  # options of `read_table`
FORMAT = record(
    target=TEXT,
    file=TEXT,
    simulation={"enum": list(SIMULATIONS)},
    task={"enum": list(TASKS)},
    positive=TEXT | {"type": ["string", "integer"]},
    drawn=NAMES,
    left_out=NAMES,
    categories=NAMES,
    position={"type": "integer", "title": "number"},
    title=WORDS,
    about=WORDS,
    credit=WORDS,
    columns=section(record(name=WORDS, unit=WORDS)),
    levels=section(WORDS),
    events=section(WORDS),
    **{key: {"enum": list(values)} for key, values in READING.items()},
)


def read(path: Path) -> dict[str, Any]:
    """The file's keys, or an `InputError` that names the file and the first wrong key."""
    try:
        keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("sample.encoding", file=path.name) from None
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise InputError("sample.syntax", file=path.name, cause=str(error)) from None
    for mistake in jsonschema.Draft202012Validator(FORMAT).iter_errors(keys):
        raise explained(mistake, path.name)
    if "target" not in keys:
        raise InputError("sample.no_target", file=path.name)
    return keys


def explained(mistake: Any, file: str) -> InputError:
    place = [part for part in mistake.path if isinstance(part, str)]
    if mistake.validator == "additionalProperties":
        known = list(mistake.schema["properties"])
        unknown = next(key for key in mistake.instance if key not in known)
        return InputError(
            "sample.unknown_key", file=file, key=".".join([*place, unknown]), choices=nearest(unknown, known)
        )
    if mistake.validator == "enum":
        return InputError("sample.choice", file=file, key=".".join(place), choices=mistake.validator_value)
    return InputError(f"sample.expected.{mistake.schema['title']}", file=file, key=".".join(place))


def nearest(word: str, known: Iterable[str]) -> list[str]:
    """The few words that a mistyped one is most like."""
    return difflib.get_close_matches(word, set(known), n=4, cutoff=0)


def in_language(words: str | dict[str, str], language: str) -> str:
    """Words that are given once, or in one language only, serve both."""
    if isinstance(words, str):
        return words
    return words.get(language) or next(iter(words.values()))
