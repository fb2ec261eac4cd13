"""Run a setup's scripts as a user would, and give the scores that they should print."""

import os
import re
import subprocess
import sys

import numpy as np

import mlcore
from mlcore import export
from mlcore.metrics import METRICS, mean_of_defined, metrics_for
from mlcore.splits import Split

WITHOUT_MLCORE = "import runpy, sys; sys.modules['mlcore'] = None; runpy.run_path('model.py', run_name='__main__')"


def printed_scores(output):
    lines = re.findall(rf"^({'|'.join(METRICS)}): (\S+)", output, re.MULTILINE)
    return {metric: float(value.replace("NA", "nan")) for metric, value in lines}


def output_of(command, setup, folder):
    (folder / export.DATA_NAME).write_bytes(export.data_file(setup))
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_python(setup, tmp_path):
    """Each metric as the Python script prints it, in a fresh interpreter that cannot import mlcore."""
    (tmp_path / "model.py").write_text(export.python_script(setup), encoding="utf-8")
    return printed_scores(output_of([sys.executable, "-I", "-X", "utf8", "-c", WITHOUT_MLCORE], setup, tmp_path))


def r_output(setup, tmp_path, more=""):
    """All that the R script prints, with `more` code after it."""
    (tmp_path / "model.R").write_text(export.r_script(setup) + more, encoding="utf-8")
    return output_of([os.environ.get("RSCRIPT", "Rscript"), "model.R"], setup, tmp_path)


def run_r(setup, tmp_path):
    """Each metric as the R script prints it."""
    return printed_scores(r_output(setup, tmp_path))


def app_scores(setup):
    """Each metric as mlcore computes it."""
    problem, everything = setup.problem, np.arange(len(setup.problem))
    scores = {name: [] for name in setup.metrics or metrics_for(problem.task)[:1]}
    for split in setup.splits or [Split(everything, everything)]:
        fitting = {"rows": split.train, "seed": setup.seed, **setup.settings}
        sweep = mlcore.fit(problem, setup.model, **fitting).sweep
        if "neighbors" in setup.grid:  # a page that tunes k reads the chosen one off the same search
            sweep = mlcore.sweep(problem, setup.model, [*sweep.values, *setup.grid["neighbors"]], **fitting)
        outputs = sweep.predict_rows(split.test)[0]
        for name, values in scores.items():
            values.append(METRICS[name](problem.y[split.test], outputs, problem.positive_index))
    return {name: float(mean_of_defined(np.array(values))) for name, values in scores.items()}
