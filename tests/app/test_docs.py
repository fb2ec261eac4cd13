import doctest
import re

from mlui import SITE

DOCUMENTS = [*SITE.glob("*.md"), *SITE.glob("docs/*.md")]


def test_the_api_examples_run(monkeypatch):
    monkeypatch.chdir(SITE)
    result = doctest.testfile("docs/api.md", module_relative=False, encoding="utf-8")
    assert result.attempted > 20
    assert not result.failed


def test_links_between_documents_lead_somewhere():
    for document in DOCUMENTS:
        for target in re.findall(r"\]\((?!http|term:)([^)#]+)", document.read_text("utf-8")):
            assert (document.parent / target).exists(), f"{document.name}: {target}"
