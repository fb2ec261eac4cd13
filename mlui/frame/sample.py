"""One sample table: what its TOML file says, and its problem, checked against that file."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

import mlcore
from mlcore.labels import as_text
from mlcore.notes import InputError
from mlcore.problem import Problem, Task
from mlcore.tables import Table
from mlcore.teaching.simulate import SIMULATIONS, Simulation
from mlcore.wording import LANGUAGES
from mlui.frame import columns, sample_file
from mlui.frame.sample_file import in_language, nearest


@dataclass(frozen=True)
class Sample:
    name: str  # its key in links
    version: int  # changes with the folder's files, so that no cache serves an old table
    path: Path = field(compare=False)  # of the TOML file
    keys: dict[str, Any] = field(compare=False)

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
        frame = self.simulation.draw(200) if self.simulation else self.table.frame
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

    @cached_property
    def table(self) -> Table:
        """The CSV, read as an upload is."""
        path = self.path.with_name(self.file)
        options = {key: self.keys[key] for key in sample_file.READING if key in self.keys}
        with self.blaming("file"):
            table = mlcore.read_table(path, **options)
            if categories := self.keys.get("categories"):
                self.require("categories", categories, table.frame.columns)
                table = mlcore.read_table(path, types=dict.fromkeys(categories, "text"), **options)
        return table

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
