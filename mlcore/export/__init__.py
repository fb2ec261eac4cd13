"""A setup as code to take away: a Python script, a notebook, an R script and the data that they read."""

import io
import json
import zipfile
from typing import Any

from mlcore.export import python, r
from mlcore.export.data import DATA_NAME, table
from mlcore.export.plan import Plan
from mlcore.setup import Setup
from mlcore.source import script

__all__ = ["DATA_NAME", "bundle", "data_file", "notebook", "python_script", "r_script"]


def python_script(setup: Setup, language: str = "en") -> str:
    """The scikit-learn or XGBoost script that prints the setup's scores.

    Args:
        setup: The problem, the model and its splits.
        language: Of the comments: "en" or "pt".

    Returns:
        The script's text. It reads `data_file`, and does not need mlcore.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> setup = Setup(problem, "linear", {})
    >>> "LinearRegression()" in python_script(setup)
    True
    """
    return script(python.sections(Plan.of(setup)), language)


def notebook(setup: Setup, language: str = "en") -> str:
    """The Python script as a Jupyter notebook, a cell for each step.

    Args:
        setup: The problem, the model and its splits.
        language: Of the comments: "en" or "pt".

    Returns:
        The text of an .ipynb file.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> setup = Setup(problem, "linear", {})
    >>> json.loads(notebook(setup))["nbformat"]
    4
    """
    cells: list[dict[str, Any]] = []
    for section in python.sections(Plan.of(setup)):
        cells.append({"cell_type": "markdown", "source": section.heading(language)})
        cells.append({"cell_type": "code", "source": section.code(language), "execution_count": None, "outputs": []})
    document = {
        "cells": [cell | {"id": f"cell-{number}", "metadata": {}} for number, cell in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def r_script(setup: Setup, language: str = "en") -> str:
    """The same model in tidymodels, on the same folds.

    Args:
        setup: The problem, the model and its splits.
        language: Of the comments: "en" or "pt".

    Returns:
        The script's text. It reads `data_file`.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> setup = Setup(problem, "linear", {})
    >>> "linear_reg()" in r_script(setup)
    True
    """
    return script(r.sections(Plan.of(setup)), language)


def data_file(setup: Setup) -> bytes:
    """The data that the scripts read: the target, the predictors and each row's side or fold.

    Args:
        setup: The problem, the model and its splits.

    Returns:
        A CSV file in UTF-8, to be saved under the name `DATA_NAME`.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> setup = Setup(problem, "linear", {})
    >>> data_file(setup).splitlines()[:2]
    [b'sales,price', b'100,0']
    """
    return table(Plan.of(setup))


def bundle(setup: Setup, language: str = "en") -> bytes:
    """Both scripts, the notebook and the data, together.

    Args:
        setup: The problem, the model and its splits.
        language: Of the comments: "en" or "pt".

    Returns:
        A zip file.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> setup = Setup(problem, "linear", {})
    >>> zipfile.ZipFile(io.BytesIO(bundle(setup))).namelist()
    ['model.py', 'model.ipynb', 'model.R', 'data.csv']
    """
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.py", python_script(setup, language))
        archive.writestr("model.ipynb", notebook(setup, language))
        archive.writestr("model.R", r_script(setup, language))
        archive.writestr(DATA_NAME, data_file(setup))
    return file.getvalue()
