"""A course in eight meetings, for the lecturer."""

import streamlit as st

import mlui.frame.shell  # noqa: F401  # first, or visits that wake the server together would import in clashing orders
from mlui.course_plan.plan import MEETING_KEY, MEETINGS, Activity
from mlui.frame import course, page
from mlui.text import t


def show_activity(meeting: str, activity: Activity, start: int) -> None:
    key = f"{meeting}.{activity.name}"
    left, right = st.columns([2, 3])
    with left.container(gap=None):
        st.page_link(
            course.script(activity.page),
            label=f"**{t(f'{key}.title')}**",
            icon=":material/arrow_forward:",
            query_params=activity.query,
        )
        st.caption(t("timing", start=start, end=start + activity.minutes))
    with right.container(gap="xxsmall"):
        st.markdown(t(f"{key}.ask"))
        st.expander(t("answer"), type="compact", key=f"answer.{key}").markdown(t(f"{key}.answer"))


page.start("course_plan")
with st.container(width=1000):
    st.markdown(t("how"))
    for number, (meeting, activities) in enumerate(MEETINGS.items(), 1):
        with st.container(border=True):
            st.subheader(f"{number}\\. {t(f'{meeting}.title')}", anchor=False)
            st.markdown(f"**{t('point')}** {t(f'{meeting}.point')}")
            start = 0
            for activity in activities:
                show_activity(meeting, activity, start)
                start += activity.minutes
            query = {MEETING_KEY: meeting}
            st.page_link(
                course.script("homework"), label=t("homework"), icon=":material/assignment:", query_params=query
            )
