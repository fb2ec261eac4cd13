"""Run a setup's scripts as a user would, and give the scores that they should print."""

import atexit
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np

import mlcore
from mlcore import export
from mlcore.metrics import METRICS, mean_of_defined, metrics_for
from mlcore.splits import Split


def printed_scores(output):
    lines = re.findall(rf"^({'|'.join(METRICS)}): (\S+)", output, re.MULTILINE)
    return {metric: float(value.replace("NA", "nan")) for metric, value in lines}


def output_of(command, setup, folder):
    (folder / export.DATA_NAME).write_bytes(export.data_file(setup))
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@cache
def interpreter():
    command = [sys.executable, "-I", "-X", "utf8", Path(__file__).with_name("interpreter.py")]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    atexit.register(process.communicate)
    return process


def run_python(setup, tmp_path):
    """Each metric as the Python script prints it, in a process of its own that cannot import mlcore."""
    (tmp_path / "model.py").write_text(export.python_script(setup), encoding="utf-8")
    (tmp_path / export.DATA_NAME).write_bytes(export.data_file(setup))
    return printed_scores(python_output(tmp_path))


def python_output(tmp_path):
    """All that the folder's `model.py` prints."""
    print(tmp_path, file=interpreter().stdin, flush=True)
    status = interpreter().stdout.readline().strip()
    assert status == "0", (tmp_path / "stderr.txt").read_text("utf-8")
    return (tmp_path / "stdout.txt").read_text("utf-8")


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
        outputs = sweep.predict_rows(split.test)[0]
        for name, values in scores.items():
            values.append(METRICS[name](problem.y[split.test], outputs, problem.positive_index))
    return {name: float(mean_of_defined(np.array(values))) for name, values in scores.items()}
