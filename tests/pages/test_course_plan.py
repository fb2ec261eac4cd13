import pytest

from mlui.course_plan.plan import MEETINGS
from mlui.frame.controls import encode
from tests.pages.driver import assert_sound, open_page

ACTIVITIES = [activity for activities in MEETINGS.values() for activity in activities]


@pytest.mark.parametrize("language", ["en", "pt"])
def test_the_plan_links_to_each_activity_and_fills_each_meeting(language):
    app = open_page("course_plan", lang=language)
    assert len(app.get("page_link")) == len(ACTIVITIES) + len(MEETINGS)
    assert {sum(activity.minutes for activity in activities) for activities in MEETINGS.values()} == {90}


@pytest.mark.parametrize("activity", ACTIVITIES, ids=lambda activity: f"{activity.page}-{activity.name}")
def test_each_link_opens_with_its_settings(activity):
    app = open_page(activity.page, **activity.query)
    assert_sound(app)
    values = app.session_state["run"].values
    assert {key: encode(values[key]) for key in activity.query} == activity.query
