"""A page's frame and its common parts. Every page's script begins with `page.start`."""

from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from mlcore import Note
from mlcore.setup import Setup, separation_notes
from mlui import state, text
from mlui.charts import browser, hiding
from mlui.charts.hiding import shows
from mlui.frame import assets, challenge, code_panel, controls, course, embedding, guide, link, signals, toolbar
from mlui.homework import in_lesson
from mlui.server.cache import cached
from mlui.state import Done
from mlui.text import say, t


def start(name: str) -> None:
    """Draw the title and the question, and reserve the places that are filled later."""
    if "run" not in st.session_state or state.run().page:
        # Until a navigation has been declared, Streamlit runs a script in pages/ without app.py.
        st.navigation([course.entry(page) for page in course.PAGES], position="hidden")
        st.rerun()
    run = state.run()
    run.page = name
    run.is_analysis = name in course.ANALYSIS
    link.read_address(name)
    st.set_page_config(page_title=f"{t('title')} · ML Explorer")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="heading"):
        st.title(t("title"), anchor=False, width="stretch")
        run.slots["toolbar"] = toolbar.draw()
    is_exercise = in_lesson.is_asked_for()
    step = 0 if is_exercise else guide.present()
    run.is_embedded = not (step or is_exercise) and embedding.is_asked_for()
    is_whole = not (step or is_exercise or run.is_embedded)
    if is_whole:
        st.container(key="question").markdown(t("question"))
    if is_whole and name in course.LESSONS:
        with st.container(key="way_in", horizontal=True, vertical_alignment="center"):
            guide.draw_way_in()
            challenge.ask_prediction()
    has_controls = name not in course.SECTIONS["start"] and is_whole
    with st.container(key="status"):  # it floats, so the script leaves no gap in the page
        run.slots["status"] = st.empty()
        assets.send(has_controls)
    if has_controls:
        place_controls()
    if is_exercise:
        in_lesson.begin()
    if run.is_embedded:
        embedding.begin()
    if step:
        guide.begin(step)
        if not guide.step_at(step).charts:  # a recap, or another step of words alone
            raise Done


def place_controls() -> None:
    """The one decision on where controls go. On a phone, phone.css docks `main_control` under the chart."""
    slots = state.run().slots
    slots["data"] = st.sidebar.container()
    slots["main"] = st.sidebar.container(key="main_control")
    slots["controls"] = st.sidebar.container()
    slots["last"] = st.sidebar.container()


def describe_table(words: str) -> None:
    """Say what the chosen table holds: under its choice and, for a phone, on the page too."""
    run = state.run()
    run.slots["data"].caption(words)
    run.about_tables.append(words)


def views(*names: str, default: str | None = None) -> str:
    """Let the visitor choose one of the page's screens, named `view.<name>`. Only that one need be computed."""
    view, binding = controls.pick("view", names, default)
    binding["format_func"] = {name: t(f"view.{name}") for name in names}.get
    if state.run().offers("view") and not state.run().is_embedded:
        st.segmented_control(t("views"), names, default=view, required=True, label_visibility="collapsed", **binding)
    state.run().views = names
    state.run().view = view
    return view


def reading(*sentences: str) -> None:
    """What the present numbers mean, in a sentence or two."""
    if shows("reading"):
        st.info(" ".join(sentence for sentence in sentences if sentence))


def facts(**values: Any) -> None:
    """Results that a guided step may quote, as `{best}` after `facts(best=4)`."""
    state.run().facts.update(values)


def figures(values: Mapping[str, float | str]) -> None:
    """A row of headline numbers, by their labels."""
    run = state.run()
    values = {label: value for label, value in values.items() if hiding.shows_figure(label)}
    if not values or not shows("figures"):
        return
    written = [value if isinstance(value, str) else text.number(value) for value in values.values()]
    if run.frame:
        run.frame.figures = written
        return
    with st.container(horizontal=True, gap="medium", key="figures" if run.is_live and run.animations else None):
        for label, value in zip(values, written, strict=True):
            st.metric(label, value, width="content")


def notes(items: Iterable[Note]) -> None:
    sentences = [say(note) for note in items]
    if sentences and shows("notes"):
        st.caption(" ".join(sentences))


def table(frame: pd.DataFrame, height: Any = "auto") -> None:
    """A table of modest size, with numbers in the visitor's format. Its cells and names show as plain text."""
    if not shows("table"):
        return
    frame = text.named_table(frame)
    floats = list(frame.select_dtypes("float").columns)
    shown = frame.assign(**{name: frame[name].map(text.number).astype("str") for name in floats})
    aligned = {name: st.column_config.Column(alignment="right") for name in floats}
    st.dataframe(shown, height=height, hide_index=True, column_config=aligned, placeholder="–")


def code(*shown: Any) -> None:
    """What the code panel offers: the `Setup` or `Script` behind the numbers on screen, and hand-written functions.

    Where such a setup's classes are separated, the page says so here.
    """
    state.run().code = shown
    setups = (each for each in shown if isinstance(each, Setup) and each.problem.classes)
    notes(note for setup in setups for note in cached(separation_notes, setup))


def stop(reason: str) -> NoReturn:
    """End the page's own part with a sentence that names the cause."""
    st.warning(reason, icon=":material/info:")
    raise Done


def finish() -> None:
    """All that follows a page's results: a step's words, or the explanation, the challenge, the code and the way on."""
    run = state.run()
    if run.exercise:
        run.link = run.exercise
    elif run.is_embedded:
        embedding.finish()
    elif step := guide.present():
        guide.finish(step)
        if guide.step_at(step).mistakes:
            code_panel.draw_classroom()
    else:
        finish_exploring()
    toolbar.share(run.slots["toolbar"])
    link.write_address()
    if run.page in course.LESSONS:
        browser.send(signals.remember)


def finish_exploring() -> None:
    run = state.run()
    if run.about_tables:
        st.container(key="about_table").caption(f"**{t('about_table')}.** {' '.join(run.about_tables)}")
    explanation = f"explain.{run.view}" if run.view else "explain"
    if text.has(explanation) and shows("explanation"):
        with st.container(key="explanation"):
            st.subheader(t("explanation"), anchor=False)
            st.markdown(t(explanation))
    if run.page in course.LESSONS:
        challenge.draw()
    if shows("code"):
        code_panel.draw_classroom()
        if run.code:
            code_panel.draw(run.code)
    if run.page in course.LESSONS:
        draw_way_on()


def draw_way_on() -> None:
    """To the lesson's next view and, from its last, to the next lesson."""
    run = state.run()
    if run.view in run.views[:-1]:
        view = run.views[run.views.index(run.view) + 1]
        label = t("next", title=t(f"view.{view}"))
        query = {"view": view}
        st.button(label, key="next_view", icon=":material/arrow_forward:", on_click=link.open_settings, args=(query,))
    else:
        guide.link_to_next_lesson()
        st.caption(t("leads_on"))
