"""What a setup asks of a script, worked out once for both languages."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from mlcore.export.resampling import Resampling, resampling
from mlcore.labels import as_text
from mlcore.metrics import METRICS, metrics_for
from mlcore.models import Model, choose_model
from mlcore.models.baseline import BASELINE
from mlcore.models.code import PythonCode, Script
from mlcore.notes import InputError
from mlcore.parameters import SEED, Parameter, Settings
from mlcore.problem import Problem
from mlcore.rescaling import Rescaling
from mlcore.schema import MISSING, MOST_LEVELS, Category
from mlcore.setup import Setup
from mlcore.source import unused
from mlcore.splits import Split, folds_inside
from mlcore.tuning import expand


@dataclass(frozen=True, eq=False)
class Plan:
    problem: Problem
    model: Model
    settings: Settings  # all of them, checked
    grid: dict[str, list[Any]]
    metrics: list[str]
    splits: list[Split]  # with no split, one that trains and scores on all rows
    resampling: Resampling
    seed: int
    inner: list[Split]  # for nested cross-validation: the folds inside each of `splits` in turn

    @classmethod
    def of(cls, setup: Setup) -> Self:
        problem, model = setup.problem, choose_model(setup.model)
        settings, choices = model.settings(problem, setup.settings), metrics_for(problem.task)
        for metric in setup.metrics:
            if metric not in choices:
                raise InputError("unknown_choice", name="metric", value=metric, choices=choices)
        candidates = expand(problem, model, setup.grid)
        grid = {name: list(dict.fromkeys(each[name] for each in candidates)) for name in setup.grid}
        grid = {name: values for name, values in grid.items() if values != [settings[name]]}
        if not problem.terms:
            model = BASELINE
            settings = {}
            grid = {}
        rows = resampling(setup.splits, len(problem))
        splits = list(setup.splits) or [Split(rows.rows, rows.rows)]
        metrics = list(dict.fromkeys(setup.metrics)) or choices[:1]
        seed = SEED.check(setup.seed)
        inner = []
        if setup.inner_folds and grid and len(splits) > 1:
            inner = [each for split in splits for each in folds_inside(problem, split, setup.inner_folds, seed)]
        return cls(problem, model, settings, grid, metrics, splits, rows, seed, inner)

    @cached_property
    def columns(self) -> list[str]:
        """The data file's columns: the target, the predictors, then the folds."""
        return [self.problem.target, *self.problem.predictors, *self.fold_columns, *self.inner_columns]

    @cached_property
    def fold_columns(self) -> list[str]:
        return [unused(name, [self.problem.target, *self.problem.predictors]) for name in self.resampling.columns]

    @cached_property
    def inner_columns(self) -> list[str]:
        names = (f"inner_{k + 1}_{j + 1}" for k in range(len(self.splits)) for j in range(self.inner_folds))
        return [unused(name, [self.problem.target, *self.problem.predictors]) for name in names]

    @property
    def inner_folds(self) -> int:
        return len(self.inner) // len(self.splits)

    @property
    def every_split(self) -> list[Split]:
        return [*self.splits, *self.inner]

    @cached_property
    def date_columns(self) -> dict[tuple[str, str], str]:
        """The name of each column that a script makes, by its date and its part: "days", "month" and so on."""
        schema = self.problem.schema
        parts = [(name, "days") for name in schema.dates]
        parts += [(category.predictor, category.part.name) for category in schema.categories if category.part]
        return {(name, part): unused(f"{name}_{part}", self.columns) for name, part in parts}

    def column_of(self, category: Category) -> str:
        return self.date_columns[category.predictor, category.part.name] if category.part else category.name

    def predictor_groups(self) -> dict[str, list[str]]:
        """The columns that a script's model takes, by how they are prepared."""
        schema = self.problem.schema
        return {
            "numbers": [*schema.numbers, *(self.date_columns[name, "days"] for name in schema.dates)],
            "categories": [self.column_of(each) for each in schema.categories if not each.is_crowded],
            "crowded": [each.name for each in schema.categories if each.is_crowded],
        }

    def most_levels(self) -> dict[str, int]:
        """The categories that keep more levels than usual before they pool."""
        plain = (each for each in self.problem.schema.categories if not each.is_crowded)
        return {each.name: each.most_levels for each in plain if each.most_levels > MOST_LEVELS}

    def rescalings(self) -> dict[str, Rescaling]:
        """The numbers that this model needs in other units."""
        if not self.model.uses_predictors or self.model.scaling(self.settings) != "none":
            return {}
        numbers = self.predictor_groups()["numbers"]
        return {numbers[place]: rescaling for place, rescaling in self.problem.schema.rescalings.items()}

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """The values of each column of text, in the order that the model gives them."""
        labels = {name: list(levels) for name, levels in self.problem.schema.levels.items()}
        if self.problem.classes:
            target = self.problem.frame[self.problem.target]
            first_rows = np.unique(self.problem.y, return_index=True)
            found = dict(zip(first_rows[0].tolist(), as_text(target.iloc[first_rows[1]]), strict=True))
            classes = [found.get(position, str(label)) for position, label in enumerate(self.problem.classes)]
            return {self.problem.target: classes} | labels
        return labels

    def script(self, names: dict[str, str]) -> Script:
        """What the model needs to know to write its part, given each column's name in the script."""
        return Script(
            self.problem, self.settings, self.grid, names, self.lacks_a_class, self.lacks_a_level, self.splits
        )

    @cached_property
    def python(self) -> PythonCode:
        return self.model.python(self.script({name: name for name in self.columns}))

    @property
    def has_one_split(self) -> bool:
        return self.resampling.kind == "splits" and len(self.splits) == 1

    @property
    def split_topic(self) -> str:
        """The heading of the step that rebuilds the splits."""
        kind = self.resampling.kind
        return "one_split" if self.has_one_split else {"none": "no_split", "time": "time"}.get(kind, "folds")

    @property
    def coefficients_topic(self) -> str:
        return "refitted_coefficients" if len(self.splits) > 1 else "coefficients"

    @cached_property
    def number_gaps(self) -> np.ndarray:
        return np.isnan(self.problem.cells.numbers)

    @cached_property
    def text_gaps(self) -> np.ndarray:
        return self.problem.cells.codes == MISSING

    @property
    def pools(self) -> bool:
        return any(category.pools for category in self.problem.schema.categories)

    @cached_property
    def has_new_gaps(self) -> bool:
        """A model that takes blanks as they are is tested on one, in a column whose training rows have none."""
        gaps = self.number_gaps
        new = (gaps[split.test].any(axis=0) & ~gaps[split.train].any(axis=0) for split in self.every_split)
        return not self.model.imputes and any(columns.any() for columns in new)

    @cached_property
    def has_unseen_levels(self) -> bool:
        """Some split is tested on a level, or on a blank, that its training rows lack."""
        return any(
            not np.isin(codes[split.test], codes[split.train], kind="table").all()
            for codes in self.dummy_codes()
            for split in self.every_split
        )

    def dummy_codes(self) -> list[np.ndarray]:
        """The codes of each category that becomes 0/1 columns."""
        categories, codes = self.problem.schema.categories, self.problem.cells.codes
        return [codes[:, place] for place, category in enumerate(categories) if not category.is_crowded]

    @cached_property
    def lacks_a_class(self) -> bool:
        """Some split trains without one of the classes."""
        classes = len(self.problem.classes)
        return bool(classes) and any(
            len(pd.unique(self.problem.y[split.train])) < classes for split in self.every_split
        )

    @cached_property
    def lacks_a_level(self) -> bool:
        """Some split trains without one of a category's levels."""
        return any(not counts.all() for counts, _ in self.level_counts())

    def level_counts(self) -> Iterator[tuple[np.ndarray, bool]]:
        """For each category and split: the training rows of each level, and whether the column has gaps."""
        for codes in self.dummy_codes():
            present = np.unique(codes[codes != MISSING])
            for split in self.every_split:
                seen = codes[split.train]
                yield (
                    np.bincount(seen[seen != MISSING], minlength=codes.max() + 1)[present],
                    bool((codes == MISSING).any()),
                )

    @property
    def simplicity(self) -> list[Parameter]:
        """The tuned hyperparameters that make one candidate simpler than another, the weightiest first."""
        return [each for each in self.model.parameters if each.kind != "choice" and each.name in self.grid]

    @property
    def lower_is_better(self) -> bool:
        return METRICS[self.metrics[0]].lower_is_better
