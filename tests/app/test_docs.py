import doctest
import re
from urllib.parse import parse_qsl

import pytest

from mlui import SITE
from tests.pages.driver import assert_sound, open_page

DOCUMENTS = [*SITE.glob("*.md"), *SITE.glob("docs/*.md")]
COURSE_LINKS = re.findall(r"\(http://localhost:8501/(\w+)\??([^)]*)\)", (SITE / "docs/lecturer.md").read_text("utf-8"))


def test_the_api_examples_run(monkeypatch):
    monkeypatch.chdir(SITE)
    result = doctest.testfile("docs/api.md", module_relative=False, encoding="utf-8")
    assert result.attempted > 20
    assert not result.failed


def test_links_between_documents_lead_somewhere():
    for document in DOCUMENTS:
        for target in re.findall(r"\]\((?!http|term:)([^)#]+)", document.read_text("utf-8")):
            assert (document.parent / target).exists(), f"{document.name}: {target}"


@pytest.mark.parametrize(("name", "query"), COURSE_LINKS)
def test_each_link_of_the_course_plan_opens_with_its_settings(name, query):
    app = open_page(name, **dict(parse_qsl(query)))
    assert_sound(app)
    assert app.query_params == dict(parse_qsl(query))
