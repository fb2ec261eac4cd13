"""The tables in sample_data/, real and simulated. Each is one TOML file, whose name is the table's key in links."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

import mlcore
from mlcore.labels import as_text
from mlcore.notes import InputError, Note
from mlcore.problem import Problem, Task
from mlcore.teaching.simulate import SIMULATIONS, Simulation
from mlcore.wording import LANGUAGES
from mlui import SITE
from mlui.frame import columns, sample_file
from mlui.frame.sample_file import in_language, nearest

FOLDER = SITE / "sample_data"
UPLOAD = "upload"  # the key of the visitor's own table


@dataclass(frozen=True)
class Sample:
    name: str  # its key in links
    version: int  # changes with the folder's files, so that no cache serves an old table
    keys: dict[str, Any] = field(compare=False)

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.toml"

    @property
    def file(self) -> str:
        return self.keys.get("file", f"{self.name}.csv")

    @property
    def simulation(self) -> Simulation | None:
        return SIMULATIONS.get(self.keys.get("simulation", ""))

    @property
    def task(self) -> Task:
        return self.keys.get("task") or self.problem.task

    @property
    def classes(self) -> int:
        """How many there are; 0 for a number."""
        return 0 if self.task == "regression" else len(self.problem.classes)

    @cached_property
    def drawn(self) -> tuple[str, ...]:
        """The number columns that make the best picture, best first: two, if the table has two."""
        stated = self.keys.get("drawn", [])
        found = columns.drawable(self.problem) if len(stated) < 2 else []
        return tuple(dict.fromkeys([*stated, *found]))[:2]

    @property
    def has_categories(self) -> bool:
        try:
            return bool(self.problem.schema.levels)
        except InputError:  # the mistake is told where the table is chosen
            return False

    def words(self, key: str, language: str) -> str:
        """The `title`, `about` or `credit`. Only the title has a default."""
        return in_language(self.keys.get(key, self.name if key == "title" else ""), language)

    @cached_property
    def problem(self) -> Problem:
        """The whole table with its question, checked against the TOML file. A simulation has its usual size."""
        frame = self.simulation.draw(200) if self.simulation else self.read()
        self.require("target", [self.keys["target"]], frame.columns)
        for key in ("left_out", "columns"):
            self.require(key, self.keys.get(key, []), frame.columns)
        if "positive" in self.keys:
            self.require("positive", [str(self.keys["positive"])], values_of(frame[[self.keys["target"]]]))
        with self.blaming("target"):
            problem = self.define(frame)
        self.require("drawn", self.keys.get("drawn", []), problem.schema.numbers)
        self.check_words(problem)
        return problem

    def read(self) -> pd.DataFrame:
        with self.blaming("file"):
            types = dict.fromkeys(self.keys.get("categories", []), "text")
            table = mlcore.read_table(self.path.with_name(self.file))
            self.require("categories", types, table.frame.columns)
            return mlcore.read_table(self.path.with_name(self.file), types=types).frame if types else table.frame

    def define(self, frame: pd.DataFrame) -> Problem:
        """With `left_out`, even an empty one, every other column is a predictor. Without it, the checks decide."""
        target, predictors = self.keys["target"], None
        if "left_out" in self.keys:
            predictors = [name for name in frame.columns if name not in (target, *self.keys["left_out"])]
        return mlcore.define(frame, target, predictors, self.keys.get("task"), self.keys.get("positive"))

    def draw(self, rows: int, noise: float, seed: int) -> Problem:
        """A simulation's problem at this size, noise and seed. A real table ignores them."""
        return self.define(self.simulation.draw(rows, noise, seed)) if self.simulation else self.problem

    def check_words(self, problem: Problem) -> None:
        classes = [str(label) for label in problem.classes]
        texts = problem.frame.select_dtypes(exclude=["number", "datetime"])
        self.require("events", self.keys.get("events", []), classes)
        self.require("levels", self.keys.get("levels", []), [*classes, *values_of(texts)])
        names = {column: entry["name"] for column, entry in self.keys.get("columns", {}).items() if "name" in entry}
        self.require_distinct("columns", names, problem.frame.columns)
        for levels in (classes, *problem.schema.levels.values()):
            self.require_distinct("levels", self.keys.get("levels", {}), levels)

    def require(self, key: str, values: Iterable[str], known: Collection[str]) -> None:
        for value in values:
            if value not in known:
                choices = nearest(value, known)
                raise InputError("sample.not_found", file=self.path.name, key=key, value=value, choices=choices)

    def require_distinct(self, key: str, words: Mapping[str, Any], originals: Iterable[str]) -> None:
        """Two things under one name could not be told apart in a list or a legend."""
        for language in LANGUAGES:
            taken = {each.lower() for each in originals if each not in words}
            for original in (each for each in originals if each in words):
                name = in_language(words[original], language)
                if name.lower() in taken:
                    raise InputError("sample.same_name", file=self.path.name, key=f"{key}.{original}", value=name)
                taken.add(name.lower())

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if error.id.startswith("sample."):
                raise
            raise InputError("sample.unusable", file=self.path.name, key=key, cause=error.note) from None


def values_of(frame: pd.DataFrame) -> list[str]:
    return [value for name in frame.columns for value in as_text(frame[name].dropna().drop_duplicates())]


@dataclass(frozen=True)
class Shelf:
    samples: dict[str, Sample]  # by key, in the order in which they are offered
    mistakes: dict[str, Note]  # why each of the others is not


def shelf() -> Shelf:
    """What the folder holds now. A file that is added or mended shows on the next run, with no restart."""
    with os.scandir(FOLDER) as entries:
        files = [entry for entry in entries if entry.is_file() and not entry.name.startswith(".")]
    return read_folder(FOLDER, frozenset((file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files))


@lru_cache(maxsize=1)
def read_folder(folder: Path, files: frozenset[tuple[str, int, int]]) -> Shelf:
    names = sorted(name for name, _, _ in files)
    samples, mistakes = {}, {}
    for path in (folder / name for name in names if name.endswith(".toml")):
        try:
            samples[path.stem] = checked(Sample(path.stem, hash(files), sample_file.read(path)), names)
        except InputError as error:
            mistakes[path.stem] = error.note
    described = {sample.file for sample in samples.values()}
    for table in (Path(name) for name in names if name.endswith(".csv") and name not in described):
        if not mistakes:  # else it may be the table of the file that could not be read
            mistakes[table.name] = Note("sample.no_description", table=table.name, file=f"{table.stem}.toml")
    return Shelf(dict(sorted(samples.items(), key=lambda item: item[1].keys.get("position", 0))), mistakes)


def checked(sample: Sample, files: Collection[str]) -> Sample:
    if sample.name == UPLOAD:
        raise InputError("sample.reserved", file=sample.path.name)
    if not sample.simulation and sample.file not in files:
        raise InputError("sample.no_file", file=sample.path.name, table=sample.file)
    # A table whose file says all that a list of tables needs is read only when it is chosen.
    if sample.keys.get("task") != "regression" or len(sample.keys.get("drawn", [])) < 2:
        _ = sample.problem
    return sample


def load(name: str, rows: int = 200, noise: float = 1.0, seed: int = 0) -> Problem:
    """A sample's problem. The size, noise and seed apply to a simulation.

    >>> load("cars")
    <Problem: regression of 'dist' on 1 predictors, 50 rows>
    """
    return shelf().samples[name].draw(rows, noise, seed)


class Samples(Mapping[str, Sample]):
    """The shelf's samples, always up to date."""

    def __getitem__(self, name: str) -> Sample:
        return shelf().samples[name]

    def __iter__(self) -> Iterator[str]:
        return iter(shelf().samples)

    def __len__(self) -> int:
        return len(shelf().samples)


SAMPLES = Samples()
