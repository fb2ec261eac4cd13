from tests.pages.driver import goals_met, open_page, text_of


def test_the_reading_names_the_larger_part():
    assert "Bias outweighs" in text_of(open_page("bias_variance", degree=1))
    assert "Variance outweighs" in text_of(open_page("bias_variance", degree=14))


def test_the_goal_can_be_met():
    assert goals_met(open_page("bias_variance", degree=6, rows=200)) == {"floor"}
