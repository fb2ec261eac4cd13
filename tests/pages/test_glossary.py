import pytest

from mlcore.wording import LANGUAGES
from mlui.glossary.search import search, terms
from mlui.text import catalogue
from tests.pages.driver import open_page, text_of


def test_a_search_needs_no_accents():
    app = open_page("glossary")
    found = text_of(app.text_input[0].set_value("ACURACIA ").run())
    assert "Acurácia" in found
    assert "AdaBoost" not in found


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ("knn", "knn"),
        ("K NN", "knn"),
        ("nearest neighbors", "knn"),
        ("vizinhos", "knn"),
        ("regularization", "regularisation"),
        ("regularizacao", "regularisation"),
        ("standardize", "standardise"),
        ("normalization", "standardise"),
        ("CV", "cv"),
        ("crossvalidation", "cv"),
        ("r2", "r2"),
        ("OLS", "ols"),
        ("EQM", "mse"),
        ("features", "predictor"),
        ("residuals", "residual"),
        ("limiar", "threshold"),
        ("roc_auc_score", "auc"),
        ("share observations correctly", "accuracy"),
    ],
)
def test_the_term_that_was_meant_comes_first(query, term):
    assert search(query, "en")[0] == search(query, "pt")[0] == f"term.{term}"


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_term_is_found_by_its_heading_and_none_by_nonsense(language):
    assert sorted(search(" ", language)) == sorted(terms())
    assert search("qwxz", language) == search("(*[", language) == []
    for term in terms():
        assert term in search(catalogue("glossary")[term][language], "en")
