"""Each model, declared once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlcore import estimators, hyperparameters
from mlcore.encoding import Scaling
from mlcore.notes import InputError
from mlcore.parameters import Parameter
from mlcore.paths import Path, Settings, Training
from mlcore.paths.baseline import BaselinePath
from mlcore.paths.boosting import BoostingPath
from mlcore.paths.forest import ForestPath
from mlcore.paths.linear import LinearPath
from mlcore.paths.neighbors import NeighborsPath
from mlcore.paths.tree import TreePath
from mlcore.problem import Problem


@dataclass(frozen=True)
class Model:
    name: str
    parameters: tuple[Parameter, ...]
    estimator: Callable[[Training, Settings], Any]  # the plain library call, for one setting
    path: Callable[[Training, Settings, Sequence[Any]], Path]  # one fit, for many values of the first parameter
    imputes: bool = True  # False where the engine takes missing numbers as they are
    ensemble: bool = False  # slow enough to spread over cores on any table

    @property
    def axis(self) -> str | None:
        return self.parameters[0].name if self.parameters else None

    def parameter(self, name: str) -> Parameter:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        choices = [parameter.name for parameter in self.parameters]
        raise InputError(
            "unknown_parameter" if choices else "no_parameters", model=self.name, name=name, choices=choices
        )

    def check(self, problem: Problem, name: str, value: Any) -> Any:
        value = self.parameter(name).check(value)
        if name == "mtry" and value and value > len(problem.terms):
            raise InputError("mtry_above_columns", mtry=value, columns=len(problem.terms))
        return value

    def settings(self, problem: Problem, given: Mapping[str, Any]) -> Settings:
        """Every hyperparameter: those given, checked, and the defaults of the others."""
        defaults = {parameter.name: parameter.default_for(problem) for parameter in self.parameters}
        return defaults | {name: self.check(problem, name, value) for name, value in given.items()}

    def scaling(self, settings: Settings) -> Scaling:
        if "standardize" not in settings:
            return "none"
        return "standardize" if settings["standardize"] else "center"


MODELS = {
    model.name: model
    for model in (
        Model("baseline", (), estimators.baseline, BaselinePath),
        Model("linear", hyperparameters.LINEAR, estimators.linear, LinearPath),
        Model("knn", hyperparameters.KNN, estimators.knn, NeighborsPath),
        Model("tree", hyperparameters.TREE, estimators.tree, TreePath),
        Model("forest", hyperparameters.FOREST, estimators.forest, ForestPath, ensemble=True),
        Model("boosting", hyperparameters.BOOSTING, estimators.boosting, BoostingPath, imputes=False, ensemble=True),
    )
}


def choose_model(name: str) -> Model:
    if not isinstance(name, str) or name not in MODELS:
        raise InputError("unknown_choice", name="model", value=name, choices=list(MODELS))
    return MODELS[name]
