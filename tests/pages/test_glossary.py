from tests.pages.driver import open_page, text_of


def test_a_search_needs_no_accents():
    app = open_page("glossary")
    found = text_of(app.text_input[0].set_value("ACURACIA ").run())
    assert "Acurácia" in found
    assert "AdaBoost" not in found
