"""The numbers behind ML Explorer. docs/api.md shows each name in use."""

from mlcore.checks.defining import define
from mlcore.comparison.ranking import compare
from mlcore.fitting import fit, sweep
from mlcore.notes import InputError, Note
from mlcore.scenarios.actions import Action
from mlcore.scenarios.call_list import call_list
from mlcore.scenarios.changes import Scale, SetTo, Shift
from mlcore.scenarios.drivers import drivers
from mlcore.scenarios.effects import what_if
from mlcore.scenarios.measures import Measure
from mlcore.splits import holdout, make_folds
from mlcore.tables import read_table
from mlcore.tuning import tune

__all__ = [
    "Action",
    "InputError",
    "Measure",
    "Note",
    "Scale",
    "SetTo",
    "Shift",
    "call_list",
    "compare",
    "define",
    "drivers",
    "fit",
    "holdout",
    "make_folds",
    "read_table",
    "sweep",
    "tune",
    "what_if",
]
