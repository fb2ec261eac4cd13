"""Imports go one way, and a lesson's files are where its address says."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from mlui import SITE
from mlui.frame import course

CORE = ("mlcore.models", "mlcore.solvers")  # these count as one folder with the root of mlcore
ENTRY = SITE / "mlcore" / "__init__.py"


def folder_of(name):
    """The folder that holds a module, or a name in one: `mlui.frame.page.start` is in `mlui.frame`."""
    parts = name.split(".")
    while parts and not SITE.joinpath(*parts, "__init__.py").exists():
        parts.pop()
    folder = ".".join(parts)
    return "mlcore" if folder in CORE else folder


def package_of(path):
    return ".".join(path.parent.relative_to(SITE).parts)


def imports_of(path):
    """The full name of all that a file imports, at its top or inside a function."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package_of(path))
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Each file of the two packages, with each name that it imports."""
    paths = [path for package in ("mlcore", "mlui") for path in (SITE / package).rglob("*.py")]
    return [(path, name) for path in paths for name in imports_of(path)]


@pytest.mark.parametrize(
    ("package", "forbidden"), [("mlcore", {"streamlit", "altair", "mlui", "pages"}), ("mlui", {"pages"})]
)
def test_imports_go_from_pages_to_mlui_to_mlcore(imports, package, forbidden):
    own = [(path, name) for path, name in imports if path.is_relative_to(SITE / package)]
    assert own
    assert [(path, name) for path, name in own if name.partition(".")[0] in forbidden] == []


def test_no_folder_both_imports_its_parent_and_is_imported_by_it(imports):
    edges = {(folder_of(package_of(path)), folder_of(name)): path for path, name in imports if path != ENTRY}
    downward = [(parent, child) for parent, child in edges if child.startswith(f"{parent}.")]
    assert [
        (edges[parent, child], edges[child, parent]) for parent, child in downward if (child, parent) in edges
    ] == []


def test_the_entry_to_mlcore_only_re_exports():
    statements = ast.parse(ENTRY.read_text("utf-8")).body[1:]  # after the docstring
    others = [ast.unparse(each) for each in statements if not isinstance(each, ast.ImportFrom)]
    assert [each.partition(" = ")[0] for each in others] == ["__all__"]


def test_each_lesson_is_a_page_and_a_folder_of_the_same_name():
    folders = {path.parent.name for path in SITE.glob("mlui/lessons/*/text.toml")}
    assert folders == set(course.LESSONS)
    assert {path.stem for path in SITE.glob("pages/*.py")} == set(course.PAGES)


@pytest.mark.parametrize("path", sorted(SITE.glob("pages/*.py")), ids=lambda path: path.stem)
def test_a_script_that_may_run_first_imports_the_shell_before_any_part_of_a_package(path):
    """Python locks a module before its package. So two threads deadlock where a package imports its own modules."""
    own = [line for line in path.read_text(encoding="utf-8").splitlines() if line.startswith(("import ml", "from ml"))]
    first = next(line for line in own if line != "import mlcore")
    assert first.split()[:2] == ["import", "mlui.frame.shell"]


def test_the_shell_imports_every_package_that_imports_its_own_modules(imports):
    entries = [(package_of(path), name) for path, name in imports if path.name == "__init__.py"]
    packages = {package for package, name in entries if name.startswith(f"{package}.")}
    listing = "import sys, mlui.frame.shell; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", listing], cwd=SITE, capture_output=True, text=True, check=True)
    assert {"mlcore", "mlui.charts"} <= packages <= set(loaded.stdout.split())
