"""No screen shows a sample's column or level as its file spells it. In Portuguese, any such word stands out."""

import json
import re

import pytest

from mlui.frame import course
from mlui.frame.naming import names_of
from mlui.frame.samples import SAMPLES
from mlui.what_if import report
from tests.pages.driver import WORDED, charts, open_page, screens

# Scoring asks for a file, and so lists the columns as that file must spell them.
SCREENS = [screen for screen in screens([*course.LESSONS, "compare", "what_if"]) if screen != ("what_if", "score")]
every_screen = pytest.mark.parametrize(("name", "view"), SCREENS)
PORTUGUESE_TOO = {"no", "A", "E", "N", "W", "am", "vs", "id"}
ENGLISH_TERMS = re.compile(r"\$[^$]+\$|\]\([^)]+\)|\*[^*]+\*(?!\*)")  # formulas, addresses, and terms in italics


def shown_in(part, frames):
    """A spec's titles and legend entries, and the values of the fields that it shows as words."""
    if isinstance(part, list):
        for each in part:
            yield from shown_in(each, frames)
    elif isinstance(part, dict):
        for key, value in part.items():
            if key in ("title", "text", "domain"):
                yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))
            yield from shown_in(value, frames)
        if part.get("type") in ("nominal", "ordinal") and part.get("field") != "url":
            for frame in frames:
                yield from map(str, frame[part["field"]].explode().unique()) if part.get("field") in frame else ()


def words_on(app):
    for kind in WORDED:
        yield from (element.value for element in getattr(app, kind))
    for node in app._tree:
        if getattr(node, "label", None):
            yield node.label
        if node.type in ("selectbox", "multiselect", "radio") and not (node.key or "").split("@")[0].endswith("data"):
            yield from node.options
    yield from (block.value for block in app.code if not block.language or block.language == "plaintext")
    yield from (metric.value for metric in app.metric)
    for table in app.dataframe:
        yield from map(str, [*table.value.columns, *table.value.to_numpy().ravel()])
    for spec, datasets in charts(app):
        yield from shown_in(spec, datasets.values())
        yield from re.findall(r"'([^']+)'", json.dumps(spec, ensure_ascii=False))  # text within expressions


def raw_words(app):
    """Each piece of text on the page that holds a word of a chosen table's file, where it has a readable name."""
    found = set()
    for table, _ in app.session_state["run"].named_tables:
        sample = SAMPLES[table]
        names = {word: name for word, name in names_of(sample, sample.problem, "pt").items() if name}
        readable = " ".join(f"{name} {name.heading}" for name in names.values())
        raw = {word for word in names if word not in readable and not word.isdigit()}
        within = "|".join(map(re.escape, raw - PORTUGUESE_TOO)) or "(?!)"
        pattern = re.compile(rf"(?<![^\W_])({within})(?![^\W_])")
        own = [sample.words(key, "pt") for key in ("title", "about", "credit")]
        for text in set(words_on(app)):
            prose = ENGLISH_TERMS.sub("", text)
            is_description = any(words and words in text for words in own)
            if (
                text in raw
                or any(f"` {word} `" in text for word in raw)
                or (not is_description and pattern.search(prose))
            ):
                found.add(text)
    return found


@every_screen
def test_a_screen_opens_with_readable_names(name, view):
    assert not raw_words(open_page(name, view=view, lang="pt"))


def test_the_report_has_readable_names(monkeypatch):
    made, build = [], report.Report
    monkeypatch.setattr(report, "Report", lambda *parts: made.append(build(*parts)) or made[-1])
    open_page("what_if", lang="pt")
    written = re.sub(r"<style>.*?</style>|<[^>]+>", " ", report.html(made[-1]), flags=re.DOTALL)
    assert "chamados ao suporte" in written
    assert not re.findall(r"\b(price|plan|monthly|tickets|churned|yes)\b", written)


@pytest.mark.exhaustive
@every_screen
def test_tables_with_levels_have_readable_names_too(name, view):
    offered = open_page(name, view=view).session_state["run"].controls.get("data", [])
    for data in {"hitters", "credit", "penguins"} & set(offered):
        assert not raw_words(open_page(name, view=view, lang="pt", data=data)), data
