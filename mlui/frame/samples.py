"""The tables in sample_data/, real and simulated. Each is one TOML file, whose name is the table's key in links."""

import os
import threading
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlui import SITE
from mlui.frame import sample_file
from mlui.frame.sample import Sample

FOLDER = SITE / "sample_data"
UPLOAD = "upload"  # the key of the visitor's own table
READING = threading.Lock()  # or a class that wakes the server would read the folder once for each student


@dataclass(frozen=True)
class Listing:
    samples: dict[str, Sample]  # by key, in the order in which they are offered
    mistakes: dict[str, Note]  # why each of the others is not


def listing() -> Listing:
    """What the folder holds now. A file that is added or mended shows on the next run, with no restart."""
    with os.scandir(FOLDER) as entries:
        files = [entry for entry in entries if entry.is_file() and not entry.name.startswith(".")]
    versions = frozenset((file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files)
    with READING:
        return read_folder(FOLDER, versions)


@lru_cache(maxsize=1)
def read_folder(folder: Path, files: frozenset[tuple[str, int, int]]) -> Listing:
    names = sorted(name for name, _, _ in files)
    samples, mistakes = {}, {}
    for path in (folder / name for name in names if name.endswith(".toml")):
        try:
            samples[path.stem] = checked(Sample(path.stem, hash(files), path, sample_file.read(path)), names)
        except InputError as error:
            mistakes[path.stem] = error.note
    described = {sample.file for sample in samples.values()}
    for table in (Path(name) for name in names if name.endswith(".csv") and name not in described):
        if not mistakes:  # else it may be the table of the file that could not be read
            mistakes[table.name] = Note("sample.no_description", table=table.name, file=f"{table.stem}.toml")
    in_order = sorted(samples.values(), key=lambda sample: sample.keys.get("position", 0))
    return Listing({sample.name: sample for sample in in_order}, mistakes)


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
    return listing().samples[name].draw(rows, noise, seed)


class Samples(Mapping[str, Sample]):
    """The folder's samples, always up to date."""

    def __getitem__(self, name: str) -> Sample:
        return listing().samples[name]

    def __iter__(self) -> Iterator[str]:
        return iter(listing().samples)

    def __len__(self) -> int:
        return len(listing().samples)


SAMPLES = Samples()
