"""The tables that ship with the app, real and simulated, each with its question."""

from dataclasses import dataclass

import pandas as pd

import mlcore
from mlcore.problem import Problem, Task
from mlcore.teaching.simulate import SIMULATIONS
from mlui import SITE


@dataclass(frozen=True)
class Sample:
    target: str
    classes: int  # 0 for a number
    drawn: tuple[str, ...]  # the number columns that make the best picture, best first
    file: str | None = None  # in sample_data/; without one, the simulation of the same name
    positive: str | None = None
    left_out: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # columns that look like numbers and are not

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"


SAMPLES = {
    "cars": Sample("dist", 0, ("speed",), "cars.csv"),
    "grades": Sample("Salary", 0, ("Grade",), "grades_salaries.csv"),
    "mtcars": Sample("mpg", 0, ("wt", "disp"), "mtcars.csv"),
    "auto": Sample("mpg", 0, ("horsepower", "weight"), "Auto.csv", left_out=("name",), categories=("origin",)),
    "hitters": Sample("Salary", 0, ("Years", "Hits"), "Hitters.csv"),
    "king_county": Sample("price", 0, ("sqft_living", "lat"), "kc_house_data.csv", left_out=("id", "date", "zipcode")),
    "default": Sample("default", 2, ("balance", "income"), "Default.csv", "Yes"),
    "credit": Sample("Status", 2, ("Seniority", "Income"), "credit_data.csv", "bad"),
    "penguins": Sample("species", 3, ("flipper_length_mm", "bill_length_mm"), "penguins.csv"),
    "curve": Sample("y", 0, ("x",)),
    "advertising": Sample("sales", 0, ("tv", "radio")),
    "late_payments": Sample("late", 2, ("instalment",), positive="yes"),
    "churn": Sample("churned", 2, ("price", "months"), positive="yes"),
    "trousers": Sample("size", 3, ("weight_kg", "height_cm")),
    "moons": Sample("class", 2, ("x1", "x2"), positive="B"),
    "circles": Sample("class", 2, ("x1", "x2"), positive="B"),
}


def load(name: str, rows: int = 200, noise: float = 1.0, seed: int = 0) -> Problem:
    """A sample's problem. The size, noise and seed apply to a simulation."""
    sample = SAMPLES[name]
    if sample.file:
        frame = pd.read_csv(SITE / "sample_data" / sample.file, dtype=dict.fromkeys(sample.categories, "str"))
    else:
        frame = SIMULATIONS[name].draw(rows, noise, seed)
    predictors = [column for column in frame.columns if column not in (sample.target, *sample.left_out)]
    return mlcore.define(frame, sample.target, predictors=predictors, task=sample.task, positive=sample.positive)
