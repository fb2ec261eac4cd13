"""A model's part of the exported scripts. `mlcore.export` writes the rest: data, folds, metrics and tuning.

The user's text, such as a column's name, enters a line only through `mlcore.source.quoted`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlcore.notes import Note
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.splits import Split

Lines = Sequence[str | Note]  # a note is a comment on the line after it


@dataclass(frozen=True)
class Script:
    """What a model knows of the script that it is asked to write its part of."""

    problem: Problem
    settings: Settings  # all of them, checked
    grid: Mapping[str, list[Any]]  # the tuned ones, with their candidates
    names: Mapping[str, str]  # each column's name in this script
    lacks_a_class: bool  # some split trains without one of the classes
    lacks_a_level: bool  # or without one of a category's levels
    splits: Sequence[Split]


@dataclass(frozen=True, kw_only=True)
class PythonCode:
    """The estimator's call is printed from the object that the model builds. This is all that goes with it.

    The pipeline is: impute and encode, scale, the model's `steps`, the estimator. Steps and formulas may use the
    rows being fitted, `X` and `y`, and any setting by its name; the pipeline is then made afresh for each fold.
    """

    imports: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by module; those that are used are imported
    definitions: Lines = ()  # before the pipeline, such as a function that builds features
    steps: Sequence[str] = ()  # such as '("splines", SplineTransformer(knots))'
    # From one candidate's settings and estimator: the expression of each keyword that no constant would serve.
    formulas: Callable[[Settings, Any], Mapping[str, str]] = lambda settings, estimator: {}
    remarks: Sequence[Note] = ()  # on the formulas
    coefficients: Lines = ()  # print them from the fitted pipeline `model`
    names_terms: bool = False  # the encoded columns keep the names that the app gives them
    needs_array: bool = False  # the engine would refuse this table's column names
    renumbers: bool = False  # the engine needs the classes of its rows numbered without a gap
    rescales: bool = False  # it is fitted on `Training.rescaled_y`


@dataclass(frozen=True, kw_only=True)
class RCode:
    """A parsnip specification, and what its recipe needs after imputing and encoding."""

    function: str
    engine: str
    is_exact: bool  # False where the engine draws at random or breaks ties in its own way
    arguments: Sequence[str] = ()  # settings that the function takes under their own names; these can be tuned
    constants: Sequence[str] = ()  # its other arguments, as code
    options: Sequence[str] = ()  # for the engine
    missing: Sequence[str] = ()  # settings that the engine lacks
    libraries: Sequence[str] = ()  # besides tidymodels
    rescales: bool = False  # it is fitted on `Training.rescaled_y`
    squared: Sequence[str] = ()  # settings in the squared units of that target
    drops_constant_columns: bool = False
    steps: Sequence[str] = ()  # of the recipe
    definitions: Lines = ()  # before the specification
    coefficients: Callable[[str], Lines] | None = None  # print them, given the code of the fitted workflow
