from functools import partial

from tests.pages.driver import assert_sound, charts, done, goals_met, open_page, text_of

lesson = partial(open_page, "gradient_descent")


def test_the_courses_run_is_on_screen_as_one_that_stopped_early():
    text = text_of(lesson(view="units"))
    figures = ["It stopped early", "a = -6.617, b = 1,425", "7,045,357,453", "6,958,885,882", "1.2%", "2.068e-05"]
    assert [figure for figure in figures if figure not in text] == []


def test_divergence_is_said_in_words():
    app = lesson(view="units", raw_learn_rate=0.1)
    assert_sound(app)
    assert "It diverges" in text_of(app)
    assert "It ends at" not in text_of(app)


def test_a_cost_that_rose_is_not_said_to_be_on_its_way_down():
    text = text_of(lesson(view="logistic", standardize=False))
    assert "The cost began at 2,627" in text
    assert "stopped early" not in text


def test_the_standardised_answer_is_also_given_in_the_tables_units():
    assert "intercept of -17.58 and a slope of 3.932" in text_of(lesson(learn_rate=0.5))


def test_the_rate_changes_only_the_data_so_the_step_slider_stays_put():
    (slow, slow_data), (fast, fast_data) = (charts(lesson(learn_rate=rate))[0] for rate in (0.01, 2))
    assert slow == fast
    assert not slow_data["walk"].equals(fast_data["walk"])


def test_a_long_walk_is_drawn_with_few_points_and_keeps_its_zigzag():
    _, data = charts(lesson(learn_rate=1, steps=1000))[0]
    path = data["path"]
    assert len(data["walk"]) == 1001
    assert len(path) < 160
    assert path.step.iloc[-1] == 1000
    assert (path.a.diff() * path.a.diff().shift()).iloc[2:-1].max() < 0


def test_annealing_opens_on_an_escape():
    text = text_of(lesson(view="bumps"))
    assert "stuck in a local minimum" in text
    assert "ends in the deepest valley" in text


def test_goals_can_be_met():
    assert goals_met(lesson(learn_rate=0.5)) == {"leap"}
    assert goals_met(lesson(view="units", standardize=True, raw_learn_rate=0.01)) == {"finish"}
    assert not goals_met(lesson(view="units", raw_learn_rate=2e-5))
    assert not goals_met(lesson(learn_rate=0.5, start_a=40))
    assert not done(lesson(learn_rate=0.5), "goal")
