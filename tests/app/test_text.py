"""Every sentence exists in both languages, with the same placeholders, and the code gives it those."""

import ast
import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.metrics import METRICS
from mlcore.models import MODELS
from mlcore.notes import messages
from mlcore.wording import LANGUAGES, fill, format_number
from mlui import SITE
from mlui.frame import course
from mlui.text import catalogue, files, literal, with_shared

CATALOGUES = {name: catalogue(name) for name in files()} | {"mlcore": messages()}
SOURCES = sorted(path for folder in ("mlcore", "mlui", "pages") for path in (SITE / folder).rglob("*.py"))
# Portuguese that has a more usual word, such as "prever" and "variável explicativa". One fixed term keeps "predição".
AVOIDED = re.compile(
    r"\b(prediz\w*|predit[oa]s?|preditor\w*|(?<!intervalo de )(?<!intervalos de )prediç\w+|alvos?|a até|VC"
    r"|linhas (reservadas|de validação)|toco|recozimento|stepwise (progressivo|regressivo))\b",
    re.IGNORECASE,
)
UNCHECKED = {"glossary", "introduction"}  # they give such words as synonyms


def placeholders(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


@pytest.mark.parametrize("name", CATALOGUES)
def test_both_languages_have_each_key_with_the_same_placeholders(name):
    for key, entry in CATALOGUES[name].items():
        assert all(entry.get(language) for language in LANGUAGES), key
        english, portuguese = (entry[language] for language in LANGUAGES)
        if "$" not in english:  # a formula's braces are LaTeX's
            assert placeholders(english) == placeholders(portuguese), key
        assert english.count("$$") == portuguese.count("$$"), key
        assert english != portuguese or len(english.split()) < 8, f"{key} is not translated"


@pytest.mark.parametrize("name", sorted(CATALOGUES.keys() - UNCHECKED))
def test_portuguese_uses_the_words_of_a_statistics_course(name):
    found = {key: AVOIDED.search(entry["pt"]) for key, entry in CATALOGUES[name].items()}
    assert not {key: word[0] for key, word in found.items() if word}


def test_each_key_in_the_code_exists_and_gets_its_values():
    in_mlui = [entries for name, entries in CATALOGUES.items() if name != "mlcore"]
    for path in SOURCES:
        own = [with_shared(path.stem)] if path.parent.name == "pages" else in_mlui
        for call in (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)):
            books = {"t": own, "plain": own, "Note": [messages()], "InputError": [messages()]}.get(
                getattr(call.func, "id", "")
            )
            if books and call.args and isinstance(call.args[0], ast.Constant):
                key, given_names = call.args[0].value, {keyword.arg for keyword in call.keywords}
                templates = [book[key]["en"] for book in books if key in book]
                assert templates, f"{path.name}: no text for {key}"
                if None not in given_names:
                    assert any("$" in each or placeholders(each) <= given_names for each in templates), (path.name, key)


def test_no_page_shadows_a_shared_key_that_the_frame_uses():
    """A page may reword a control's label, and nothing else that the frame says."""
    frame = "".join(path.read_text("utf-8") for path in (SITE / "mlui" / "frame").glob("*.py"))
    used = set(re.findall(r'\b(?:t|plain)\(["\']([\w.]+)["\']', frame)) & set(with_shared(""))
    used = {key for key in used if not key.startswith("control.")}
    assert "share" in used
    assert not {(page, key) for page in course.PAGES for key in used.intersection(catalogue(page))}


def test_each_declaration_has_its_words():
    parameters = {parameter.name for model in MODELS.values() for parameter in model.parameters}
    wanted = [f"parameter.{name}{part}" for name in parameters for part in ("", ".help")]
    wanted += [f"model.{name}" for name in MODELS] + [f"metric.{name}" for name in METRICS]
    assert not set(wanted) - set(with_shared(""))
    assert all(metric.undefined in messages() for metric in METRICS.values())
    assert all({"title", "question"} <= set(catalogue(page)) for page in course.PAGES)


@settings(derandomize=True)
@given(st.floats(-1e14, 1e14))
def test_a_number_reads_back_in_either_language(value):
    english, portuguese = (format_number(value, language) for language in LANGUAGES)
    assert float(english.replace(",", "")) == pytest.approx(value, rel=5e-4)
    assert float(portuguese.replace(".", "").replace(",", ".")) == pytest.approx(value, rel=5e-4)


@settings(derandomize=True)
@given(st.text("`a \n*$<{}", min_size=1, max_size=30).filter(str.strip))
def test_no_text_can_close_its_code_span(text):
    fence, inside = fill("{text}", "en", {"text": text}, literal).split(" ", 1)
    assert set(fence) == {"`"}
    assert inside == f"{' '.join(text.split())} {fence}"
    assert fence not in text
