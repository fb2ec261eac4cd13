"""The numbers behind ML Explorer. docs/api.md shows each name in use."""

from mlcore.defining import define
from mlcore.fitting import fit, sweep
from mlcore.notes import InputError, Note
from mlcore.splits import holdout, make_folds
from mlcore.tuning import tune

__all__ = [
    "InputError",
    "Note",
    "define",
    "fit",
    "holdout",
    "make_folds",
    "sweep",
    "tune",
]
