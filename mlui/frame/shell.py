"""Around every page: the language, the navigation, and what follows the page's own script."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import streamlit as st
from threadpoolctl import threadpool_limits

from mlcore import InputError, memo
from mlcore.tables.limits import ALLOWANCE
from mlcore.wording import LANGUAGES
from mlui import PACKAGE, state
from mlui.charts import preloading
from mlui.frame import course, link, page, visit
from mlui.frame.data_choice import UPLOAD
from mlui.server import budget, departures, incoming, memory, outgoing, turns
from mlui.server.cache import keeper
from mlui.text import of_page, say, t

# threadpoolctl holds on to the thread that set its limit, and hands that role on once the thread has ended.
# A run's thread would keep its visitor's table in memory, so the role goes to one that never ends.
BLAS_KEEPER = ThreadPoolExecutor(1)


def run() -> None:
    tune_process()
    memo.KEEPER.set(keeper)
    ALLOWANCE.set(budget.capacity())
    with turns.taking_turns(state.stop_if_superseded):
        draw_page()


def draw_page() -> None:
    state.begin(choose_language())
    st.set_page_config(layout="wide", page_icon=PACKAGE / "frame" / "icon.svg", initial_sidebar_state="auto")
    sections = {
        str(t(f"section.{section}")): [course.entry(name, of_page(name, "title")) for name in names]
        for section, names in course.SECTIONS.items()
    }
    chosen = st.navigation(sections, position="top", expanded=True)
    if chosen.url_path in course.ANALYSIS:
        turns.opt_out()
    has_own_table = chosen.url_path in course.ANALYSIS or UPLOAD in st.query_params.values()
    is_homework = chosen.url_path == "homework" or link.ASSIGNMENT_KEY in st.query_params
    if not visit.begin(needs_work=has_own_table or is_homework):
        return
    if chosen.url_path in course.LESSONS and visit.current().runs == 1:
        preloading.begin()
    try:
        chosen.run()
    except InputError as error:
        st.warning(say(error.note), icon=":material/info:")
    except state.Done:
        pass
    preloading.end()
    page.finish()
    visit.end()


def choose_language() -> str:
    """The language of the link or of the switch, and else the browser's."""
    asked, kept = st.query_params.get(link.LANGUAGE_KEY), link.settings()
    if asked in LANGUAGES and asked != kept.address.get(link.LANGUAGE_KEY) and not kept.touched:
        st.session_state["language"] = asked
    browser = "pt" if (st.context.locale or "").lower().startswith("pt") else "en"
    return st.session_state.get("language", browser)


@st.cache_resource(show_spinner=False)  # once, even for visits that come together
def tune_process() -> None:
    # Visitors already run side by side; BLAS threads on top would only spin against each other.
    BLAS_KEEPER.submit(threadpool_limits, 1, user_api="blas").result()
    # A page lets go of the interpreter at each element, and would wait 5 ms to get it back.
    sys.setswitchinterval(0.001)
    # Collections need not walk the libraries' million objects again and again.
    gc.freeze()
    gc.collect()  # or the next full collection would wait for a quarter as many new objects
    memory.keep_small()
    incoming.guard()
    outgoing.guard()
    departures.start_sweeping()
