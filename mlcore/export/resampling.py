"""A list of splits as columns of the data file, so that any language can rebuild the very same ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlcore.notes import InputError
from mlcore.splits import Split


@dataclass(frozen=True, eq=False)
class Resampling:
    # folds: a column of fold numbers for each repeat; time: one column, in which fold k trains on those below k;
    # splits: a column of "train" and "test" for each split
    kind: Literal["none", "folds", "time", "splits"]
    rows: np.ndarray  # the problem's rows that some split uses, in the file's order
    columns: dict[str, np.ndarray]


def resampling(splits: Sequence[Split], size: int) -> Resampling:
    if not splits:
        return Resampling("none", np.arange(size), {})
    if len(splits) == 1 and np.array_equal(splits[0].train, splits[0].test):
        return Resampling("none", splits[0].train, {})
    used = np.zeros(size, dtype=bool)
    for split in splits:
        used[split.train] = used[split.test] = True
    rows = np.flatnonzero(used)
    if len(splits) == 1 and (np.diff(splits[0].train) <= 0).any():  # a forest's draws follow the rows' order
        train, test = splits[0].train, splits[0].test
        roles = np.repeat(["train", "test"], [len(train), len(test)])
        return Resampling("splits", np.concatenate([train, test]), {"split": roles})
    repeats = fold_numbers(splits, used)
    if repeats:
        return Resampling("folds", rows, numbered("fold", [fold[rows] for fold in repeats]))
    fold = time_numbers(splits, used) if len(splits) > 1 else None
    if fold is not None:
        return Resampling("time", rows, {"fold": fold[rows]})
    if any(np.intersect1d(split.train, split.test).size for split in splits):
        raise InputError("overlapping_split")
    return Resampling("splits", rows, numbered("split", [sides(rows, split) for split in splits]))


def sides(rows: np.ndarray, split: Split) -> np.ndarray:
    """Each row's side of the split; blank where it has none."""
    return np.select([np.isin(rows, split.train), np.isin(rows, split.test)], ["train", "test"], "")


def fold_numbers(splits: Sequence[Split], used: np.ndarray) -> list[np.ndarray]:
    """Each repeat's fold numbers, from 1; nothing unless each split trains on all the rows that it does not test."""
    repeats, fold = [], np.zeros(len(used), dtype=int)
    for split in splits:
        if fold[split.test].any():
            return []
        number = fold.max() + 1
        fold[split.test] = number
        if not np.array_equal(split.train, np.flatnonzero(used & (fold != number))):
            return []
        if fold[used].all():
            repeats.append(fold)
            fold = np.zeros_like(fold)
    return [] if fold.any() else repeats


def time_numbers(splits: Sequence[Split], used: np.ndarray) -> np.ndarray | None:
    """Fold numbers from 0; nothing unless each split trains on all the folds before its own."""
    fold = np.zeros(len(used), dtype=int)
    for number, split in enumerate(splits, 1):
        fold[split.test] = number
    earlier = (np.flatnonzero(used & (fold < number)) for number in range(1, len(splits) + 1))
    return fold if all(map(np.array_equal, earlier, (split.train for split in splits))) else None


def numbered(name: str, columns: list[np.ndarray]) -> dict[str, np.ndarray]:
    return {name: columns[0]} if len(columns) == 1 else {f"{name}_{k}": each for k, each in enumerate(columns, 1)}
