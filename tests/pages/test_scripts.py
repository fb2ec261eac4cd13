"""The code that lessons offer runs as it is downloaded, and prints the numbers that it promises."""

import hashlib
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from mlcore import export
from mlcore.setup import Setup
from mlcore.wording import LANGUAGES
from mlui.frame import course, scripts
from mlui.frame.scripts import Script
from tests.export.running import printed_scores, python_output
from tests.pages.driver import open_page, screens, text_of
from tests.pages.labels import NUMBER
from tests.pages.refusals import refusal_of

either_language = pytest.mark.parametrize("suffix", [".py", pytest.param(".R", marks=pytest.mark.r)])
FITS_NO_MODEL = {"introduction/split", "gradient_descent/bumps", "metrics/matrix", "random_forest/vote"}
every_view = pytest.mark.parametrize(("lesson", "view"), screens(course.LESSONS))
OUTPUTS = {}
# These give the same script with fewer folds, or a penalty at which scikit-learn's solver converges soon.
SHORTER = {"cross_validation/spread": {"shuffles": 2}, "cross_validation/tuning": {"penalty": 0.02}}


def output_of(code, suffix, folder):
    (folder / f"model{suffix}").write_text(code, encoding="utf-8")
    if suffix == ".py":
        return python_output(folder)
    command = [os.environ.get("RSCRIPT", "Rscript"), "model.R"]
    finished = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600, check=False)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def output_once(code, data, suffix, folder):
    """Several views offer the very same script and data."""
    key = code, hashlib.sha256(data).digest()
    if key not in OUTPUTS:
        (folder / export.DATA_NAME).write_bytes(data)
        OUTPUTS[key] = output_of(code, suffix, folder)
    return OUTPUTS[key]


def printed_by(item, lesson, folder, suffix=".py"):
    """A setup's first metric, or every number that a written script prints after a name."""
    if isinstance(item, Setup):
        untuned = replace(item, grid={})  # tuning is slow, and tests/export checks it
        output = output_once(export.python_script(untuned), export.data_file(untuned), suffix, folder)
        return [printed_scores(output)[item.metrics[0]]]
    output = output_once(item.text(lesson, suffix, "en"), item.data_file(), suffix, folder)
    return [float(value) for value in re.findall(r"(?m)^\w+: (\S+)", output)]


def is_on_screen(value, app):
    """The page writes the value to three significant digits or more, or as a percentage."""
    for written in re.findall(NUMBER + r"(?:e[-+]\d+)?", text_of(app)):
        shown = float(written.replace(",", "").removesuffix("%")) / (100 if written.endswith("%") else 1)
        if shown == pytest.approx(value, rel=5e-3, abs=1e-6):
            return True
    return False


def assert_scripts_print_the_screen(app, kinds, folder, suffix=".py"):
    run = app.session_state["run"]
    for item in (item for item in run.code if isinstance(item, kinds)):
        printed = printed_by(item, run.page, folder, suffix)
        assert printed
        assert all(is_on_screen(value, app) for value in printed), f"{run.link}: {printed} in {text_of(app)}"


@either_language
@pytest.mark.parametrize("lesson", list(filter(scripts.classroom, course.LESSONS)))
def test_the_teachers_code_prints_what_its_arrows_say(lesson, suffix, tmp_path):
    path = next(path for path in scripts.classroom(lesson) if path.suffix == suffix)
    english, portuguese = (scripts.read(path, language) for language in LANGUAGES)
    assert english != portuguese
    assert english.count("\n") == portuguese.count("\n")
    assert len([line for line in english.splitlines() if line.strip()[:1] not in ("", "#")]) <= 25
    for data in scripts.classroom_data(lesson):
        shutil.copy(data, tmp_path)
    output = output_of(portuguese, suffix, tmp_path)
    promised = re.findall(r"# -> (.*)", english)
    assert promised
    assert [line for line in promised if line not in output] == []


@either_language
@every_view
def test_a_written_script_prints_the_numbers_on_screen(lesson, view, suffix, tmp_path):
    assert_scripts_print_the_screen(open_page(lesson, view=view), Script, tmp_path, suffix)


@pytest.mark.exhaustive
@every_view
def test_the_script_of_each_table_and_model_prints_the_numbers_on_screen(lesson, view, tmp_path):
    run = open_page(lesson, view=view).session_state["run"]
    for table in run.controls.get("data", [""]):
        for model in run.controls.get("model", [""]):
            app = open_page(lesson, view=view, data=table, model=model, **SHORTER.get(f"{lesson}/{view}", {}))
            if not refusal_of(app):
                has_script = any(isinstance(item, Setup | Script) for item in app.session_state["run"].code)
                assert has_script == (f"{lesson}/{view}" not in FITS_NO_MODEL), f"{table}, {model}"
                assert_scripts_print_the_screen(app, Setup | Script, tmp_path)
