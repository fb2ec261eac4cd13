"""Code that is written by hand, as plain files in a lesson's folder. Each file has a twin in the other language.

- `classroom/lesson.py` and `.R`: the lesson's idea, as a teacher would write it.
- `scripts/<name>.py` and `.R`: the exact script of a view that no `Setup` describes.

A comment that begins `# en:` or `# pt:` is shown only in that language.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mlui import PACKAGE, SITE

SUFFIXES = (".py", ".R")


@dataclass(frozen=True)
class Script:
    """The files `scripts/<name>`, which read `data.csv` and print lines such as `rmse: 1.25`.

    `data` makes that table, under column names of our own. The `settings` become the script's first lines.
    """

    name: str
    data: Callable[[], pd.DataFrame]
    settings: Mapping[str, float | str]  # a string is written as it is, so it needs its own quotes
    then: Sequence[str] = ()  # other files of that folder, which continue the script

    def text(self, lesson: str, suffix: str, language: str) -> str:
        sign = "<-" if suffix == ".R" else "="
        constants = "".join(f"{name} {sign} {value}\n" for name, value in self.settings.items())
        folder = PACKAGE / "lessons" / lesson / "scripts"
        parts = [read(folder / f"{name}{suffix}", language) for name in (self.name, *self.then)]
        return "\n\n".join(parts).replace("# settings\n", constants)

    def data_file(self) -> bytes:
        return self.data().to_csv(index=False).encode()


def read(path: Path, language: str) -> str:
    own = re.sub(rf"# {language}: ", "# ", path.read_text("utf-8"))
    return re.sub(r"(?m)^ *# (en|pt): .*\n", "", own)


def classroom(lesson: str) -> list[Path]:
    """The teacher's Python and R files, where the lesson has them."""
    folder = PACKAGE / "lessons" / lesson / "classroom"
    return [folder / f"lesson{suffix}" for suffix in SUFFIXES] if folder.is_dir() else []


def classroom_data(lesson: str) -> list[Path]:
    """The CSV files that the teacher's code names: those beside it, or else those of sample_data/."""
    found = set()
    for path in classroom(lesson):
        for name in re.findall(r'"(\w+\.csv)"', path.read_text("utf-8")):
            beside = path.with_name(name)
            found.add(beside if beside.exists() else SITE / "sample_data" / name)
    return sorted(found)
