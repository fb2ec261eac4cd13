import pytest

from mlui.frame import samples
from tests.pages.driver import dataset, goals_met, open_page, text_of


def test_the_first_cut_on_penguins_is_rparts():
    assert "**≤ 206.5**" in text_of(open_page("decision_trees", view="split"))


@pytest.mark.parametrize(("depth", "folded"), [(2, []), (3, [5]), (12, [5, 8, 14])])
def test_the_diagram_accounts_for_every_row_and_says_where_it_folds(depth, folded):
    app = open_page("decision_trees", view="grow", data="auto", tree_depth=depth)
    tips = dataset(app, "nodes").query("kind != 'question'").groupby("room")["rows"]
    assert set(tips.sum()) == {294}
    assert (tips.size() <= tips.size().index).all()
    assert dataset(app, "folded")["room"].tolist() == folded


def test_the_regions_tile_the_plane():
    boxes = dataset(open_page("decision_trees", view="grow", tree_depth=5), "regions")
    plane = (boxes.x2.max() - boxes.x.min()) * (boxes.y2.max() - boxes.y.min())
    assert ((boxes.x2 - boxes.x) * (boxes.y2 - boxes.y)).sum() == pytest.approx(plane)


def test_a_row_is_followed_to_its_rule():
    app = open_page("decision_trees", view="follow", data="cars", row=50, tree_depth=1)
    assert "speed > 18 (25)" in text_of(app)
    assert "the observed value is 85" in text_of(app)
    assert app.code[0].value.startswith("IF speed > 18 → braking distance = ")


def test_each_share_trains_on_more_rows_although_speeds_tie():
    shares = open_page("decision_trees", view="beyond").session_state["run"].controls["train_share"]
    parts = [dataset(open_page("decision_trees", view="beyond", train_share=share), "points").part for share in shares]
    assert [(part == "Training").mean() for part in parts] == pytest.approx(sorted(set(shares)))


def test_each_table_with_a_category_is_offered():
    offered = open_page("decision_trees", view="levels").session_state["run"].controls["data"]
    fitting = {name for name, sample in samples.SAMPLES.items() if sample.classes < 3}
    assert set(offered) == {name for name in fitting if samples.load(name).schema.levels} | {"king_county"}


def test_goals_can_be_met():
    assert goals_met(open_page("decision_trees", view="grow", data="moons", tree_depth=12, noise=2)) == {"memorise"}
    assert goals_met(open_page("decision_trees", view="prune", cost_complexity=0.016)) == {"prune"}
