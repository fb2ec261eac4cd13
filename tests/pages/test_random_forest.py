from tests.pages.driver import dataset, goals_met, open_page, text_of


def test_the_crosses_are_the_rows_that_were_never_drawn():
    app = open_page("random_forest", view="bag", tree=7)
    drawn = dataset(app, "points")["drawn"]
    assert drawn.sum() == len(drawn) == 75
    assert f"missed **{(drawn == 0).sum()} (" in text_of(app)


def test_one_column_leaves_nothing_for_mtry():
    assert "nothing for mtry to choose" in text_of(open_page("random_forest", view="mtry", data="cars"))


def test_added_columns_are_outlined_and_copies_follow_their_original():
    bars = dataset(open_page("random_forest", view="importance", data="auto", copied="origin", copies=1), "bars")
    names = bars["name"].tolist()
    assert set(bars["name"][bars["marked"]]) == {"Noise 1", "Origin #2"}
    assert names[names.index("Origin") + 1] == "Origin #2"


def test_goals_can_be_met():
    assert goals_met(open_page("random_forest", view="mtry", mtry=5)) == {"variety"}
    assert goals_met(open_page("random_forest", view="importance", copies=3)) == {"bury"}
