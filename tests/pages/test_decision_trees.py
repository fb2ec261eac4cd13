import pytest

from mlui.frame import samples
from tests.pages.driver import dataset, done, goals_met, open_page, text_of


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
    assert goals_met(open_page("decision_trees", view="grow", tree_depth=9)) == {"memorise"}
    one_se = dataset(open_page("decision_trees", view="prune"), "marks").set_index("label")["x"]["1 SE"]
    assert goals_met(open_page("decision_trees", view="prune", cost_complexity=one_se)) == {"prune"}


def test_neither_a_link_nor_another_control_meets_a_goal():
    assert not done(open_page("decision_trees", tree_depth=9), "goal")
    assert not goals_met(open_page("decision_trees", tree_depth=12, seed=1))
    assert not goals_met(open_page("decision_trees", view="prune", min_n=100))


def accuracies(**query):
    return [float(metric.value) for metric in open_page("decision_trees", **query).metric]


@pytest.mark.parametrize("data", ["penguins", "credit"])
def test_a_deep_tree_gains_only_in_training_as_the_goal_and_the_step_say(data):
    train, validation = accuracies(data=data, tree_depth=2)
    deep_train, deep_validation = accuracies(data=data, tree_depth=12)
    assert deep_train > train
    assert deep_validation < validation


@pytest.mark.parametrize(("years", "by_hand"), [(5.5, [0.32, 0.32, 0.18]), (4.5, [0, 10 / 36, 1 / 3])])
def test_the_ten_loans_give_the_numbers_worked_in_the_text(years, by_hand):
    app = open_page("decision_trees", view="loans", years=years)
    assert [float(metric.value) for metric in app.metric] == pytest.approx(by_hand, abs=1e-4)
    nodes = dataset(app, "nodes").query("room == 5")
    assert nodes["second"].tolist() == ["n = 4", "n = 1", "n = 5", "≤ 2", "≤ 4.5"]
    assert nodes["first"].tolist()[:3] == ["bad", "bad", "good"]


def test_a_blank_is_not_passed_off_as_the_rows_own_value():
    assert "(blank, filled in as 125)" in text_of(open_page("decision_trees", view="follow", row=82))
    assert "blank, filled" not in text_of(open_page("decision_trees", view="follow", row=1))


def test_the_followed_leaf_is_drawn_at_every_width():
    app = open_page("decision_trees", view="follow", row=82, tree_depth=30, cost_complexity=0.0001)
    assert dataset(app, "nodes").query("lit and kind == 'leaf'")["room"].tolist() == [5, 8, 14]
    assert dataset(app, "heading")["text"].str.contains("from its question").all()
