"""Guided steps on screen. `begin` sets a step's view up before the lesson's script runs, and `finish` words it."""

from collections.abc import Mapping

import streamlit as st

from mlcore.wording import fill
from mlui import state
from mlui.charts import hiding
from mlui.frame import challenge, controls, course, link, progress, question, steps
from mlui.frame.steps import Step
from mlui.text import in_markdown, of_page, t, with_term_links


def present() -> int:
    """The number of the step that the link asks for; 0 while the student explores."""
    count = len(steps.of_lesson(state.run().page))
    numbers = {str(number): number for number in range(1, count + 1)}
    return numbers.get(link.settings().public.get(link.STEP_KEY, ""), 0)


def step_at(number: int) -> Step:
    return steps.of_lesson(state.run().page)[number - 1]


def go_to(number: int) -> None:
    link.open_settings({link.STEP_KEY: str(number)})


def is_revealed(step: Step) -> bool:
    lesson = state.run().page
    if step.goal:
        return progress.is_done(lesson, "step", step.name)
    return not step.answers or progress.answer(lesson, step.name) in step.answers


def begin(number: int) -> None:
    """Fix the view's settings, hide what the step hides, and reserve the places of its words and its control."""
    run, step, kept = state.run(), step_at(number), link.settings()
    if not is_revealed(step):
        hiding.hide(*step.hidden)
    hiding.hide(*step.without)
    run.only_charts = step.charts
    run.only_controls = step.control if hiding.shows("control") else ()
    fixed = {name: controls.encode(value) for name, value in step.settings.items()}
    own = {name: value for name, value in kept.public.items() if name in run.only_controls}
    kept.public = {link.STEP_KEY: str(number), "view": step.view} | fixed | own
    with st.container(key="step"):
        run.slots["step_text"] = st.container(key="step_text", gap="xsmall")
        run.slots["step_control"] = st.container(key="step_control")
        run.slots["step_task"] = st.container(key="step_task", gap="xsmall")
    run.slots |= dict.fromkeys(("data", "main", "controls", "last"), run.slots["unseen"])


def words(sentence: Mapping[str, str] | None) -> str:
    """A step's sentence, filled with the controls' values and the page's `facts`."""
    run = state.run()
    template = with_term_links(sentence[run.language].strip()) if sentence else ""
    return fill(template, run.language, run.values | run.facts, in_markdown)


def finish(number: int) -> None:
    run, step = state.run(), step_at(number)
    count = len(steps.of_lesson(run.page))
    was_revealed = is_revealed(step)
    if is_solved(step):
        progress.mark(run.page, "step", step.name)
    if step.hidden and is_revealed(step) and not was_revealed:
        link.settings().touched = True
        st.rerun()  # the view was drawn before its goal was judged
    with run.slots["step_text"]:
        st.progress(number / count)
        st.subheader(f":gray[{number}/{count}] {words(step.title)}", anchor=False)
        st.markdown(words(step.text))
        if step.goal:
            challenge.show_task(words(step.task))
    with run.slots["step_task"]:
        draw_task(step)
        draw_way_on(number, count)
        if step.charts:
            draw_cue(step)
    moved = {name: value for name, value in link.settings().public.items() if name in step.control}
    start = {name: controls.encode(value) for name, value in step.settings.items()}
    run.link = {link.STEP_KEY: str(number)} | dict(moved.items() - start.items())


def is_solved(step: Step) -> bool:
    """A wrong prediction teaches too, so any answer completes a step."""
    return challenge.judge(step.goal) == "met" if step.goal else is_revealed(step)


def draw_task(step: Step) -> None:
    if step.goal:
        why = words(step.why) if is_revealed(step) else None
        challenge.show_outcome(step.goal, words(step.hint), why)
    elif step.answers:
        answers = {name: words(answer.text) for name, answer in step.answers.items()}
        feedback = {name: words(answer.why) for name, answer in step.answers.items()}
        question.ask(step.name, words(step.question), answers, feedback)
    elif step.mistakes:
        st.warning(f"**{t('guide.mistakes')}**\n\n{words(step.mistakes)}")
        st.markdown(f":material/menu_book: {t('guide.book')} {words(step.book)}")


def draw_cue(step: Step) -> None:
    """On a phone the task follows the chart. While it runs off the screen, this button names it and leads there."""
    before = "hint" if step.goal else "question"
    after = "met" if challenge.holds(step.goal) else "on"
    kind = after if is_revealed(step) else before
    st.html(f'<button class="step-cue {kind}">{t(f"guide.cue.{kind}")} ↓</button>')


def draw_way_on(number: int, count: int) -> None:
    lesson, step = state.run().page, step_at(number)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        if number > 1:
            st.button(t("guide.back"), key="step_back", on_click=go_to, args=(number - 1,))
        if number == count:
            link_to_next_lesson()
            st.button(t("guide.again"), key="step_again", type="tertiary", on_click=start_again, args=(lesson,))
        elif progress.is_done(lesson, "step", step.name):
            st.button(t("guide.next"), key="step_next", type="primary", on_click=go_to, args=(number + 1,))
        else:
            st.button(t("guide.skip"), key="step_next", on_click=go_to, args=(number + 1,))
        settings = {name: value for name, value in link.settings().public.items() if name != link.STEP_KEY}
        st.button(t("guide.explore"), key="explore", type="tertiary", on_click=link.open_settings, args=(settings,))


def start_again(lesson: str) -> None:
    progress.forget_steps(lesson)
    go_to(1)


def link_to_next_lesson() -> None:
    following = course.after(state.run().page)
    st.page_link(
        course.script(following),
        label=f"**{t('next', title=of_page(following, 'title'))}**",
        icon=":material/arrow_forward:",
        query_params=steps.start_query(following),
    )


def draw_way_in() -> None:
    """For a student who explores: the button that starts the steps, or goes on with them."""
    lesson = state.run().page
    if count := len(steps.of_lesson(lesson)):
        number = int(progress.resume_query(lesson)[link.STEP_KEY])
        label = t("guide.start", count=count) if number == 1 else t("guide.resume", number=number)
        st.button(label, key="guide", type="primary", icon=":material/school:", on_click=go_to, args=(number,))
