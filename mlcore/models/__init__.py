"""The registry. Each model is one file with one record (see `record.Model`), and one line here."""

from mlcore.models import additive, baseline, boosting, forest, knn, linear, tree
from mlcore.models.record import Model
from mlcore.notes import InputError

# The simplest first, which is how a tie in a comparison is broken.
MODELS = {
    model.name: model
    for model in (
        baseline.BASELINE,
        linear.LINEAR,
        additive.ADDITIVE,
        knn.KNN,
        tree.TREE,
        forest.FOREST,
        boosting.BOOSTING,
    )
}


def choose_model(name: str) -> Model:
    """The record of the model called `name`, or an error that lists the models."""
    if not isinstance(name, str) or name not in MODELS:
        raise InputError("unknown_choice", name="model", value=name, choices=list(MODELS))
    return MODELS[name]
