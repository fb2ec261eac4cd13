from tests.pages.driver import goals_met, open_page, text_of


def test_the_reading_tells_underfitting_from_overfitting():
    assert "**underfits**" in text_of(open_page("overfitting", degree=1))
    assert "**overfits**" in text_of(open_page("overfitting", degree=15))
    assert "**overfits**" in text_of(open_page("overfitting", view="boundary", neighbors=1))


def test_goals_can_be_met():
    assert goals_met(open_page("overfitting", degree=4)) == {"sweet_spot"}
    assert goals_met(open_page("overfitting", view="boundary", model="tree", tree_depth=10)) == {"memorise"}
