"""The sidebar's choice of a table, and of the columns to draw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from mlcore.parameters import evenly
from mlcore.problem import TASKS, Problem, Task
from mlcore.teaching.simulate import Simulation
from mlcore.wording import Phrase
from mlui import state
from mlui.frame import columns, controls, course, link, naming, page, samples, visit
from mlui.frame.sample import Sample
from mlui.frame.samples import SAMPLES, UPLOAD
from mlui.server import upload
from mlui.server.cache import cached
from mlui.text import as_prose, escaped, language, plain, say, t

SIZES = (20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 600, 1000, 1500, 2000, 5000, 10_000, 20_000, 50_000)
MOST_ROWS = 2000
MOST_TERMS = 150


@dataclass(frozen=True)
class Data:
    name: str  # a key of SAMPLES, UPLOAD, or "exercise" for a student's homework
    problem: Problem
    simulation: Simulation | None = None
    noise: float = 1.0


def choose_data(
    default: str,
    tasks: Sequence[Task] = TASKS,
    *,
    only: Callable[[str], bool] = lambda name: True,
    two_classes: bool = False,
    rows: int = 200,
    seed: int = 0,
    most_rows: int | None = MOST_ROWS,
    prefer_upload: bool = False,
    key: str = "data",
) -> Data:
    """Offer each table whose task fits, and that `only` allows; the visitor's own is one of them.

    A simulation starts from `rows` and `seed`. A table of more than `most_rows` is sampled, and the sidebar says so.
    A second choice on one page needs its own `key`.
    """

    def fits(name: str, task: Task, classes: int) -> bool:
        return task in tasks and not (two_classes and classes > 2) and only(name)

    run, loaded, own = state.run(), upload.current(), upload.problem()
    shelf = samples.shelf()
    options = [name for name, sample in shelf.samples.items() if fits(name, sample.task, sample.classes)]
    suits = own is not None and fits(UPLOAD, own.task, len(own.classes))
    # Where the visitor expects their own table, it stays the choice even while there is none to answer from.
    is_expected = prefer_upload and (loaded is not None or visit.current().lost == "table")
    is_asked_for = link.texts().get(key) == UPLOAD
    if suits or (own is None and (is_expected or is_asked_for)):
        options.insert(0, UPLOAD)
    start = UPLOAD if is_expected and UPLOAD in options else default
    names = {name: table_name(name, shelf.samples) for name in options}
    name = controls.choice(key, options, start, names=names.__getitem__, where=run.slots["data"])
    for broken, mistake in shelf.mistakes.items():
        if link.texts().get(key) == broken:
            st.warning(f"{t('sample.mistake', cause=mistake)} {t('unsuited.instead', sample=title(name))}")
        elif not run.about_tables:  # once, on a page with two choices
            run.slots["last"].warning(t("sample.mistake", cause=mistake))
    linked = link.texts().get(key, "")
    if linked in shelf.samples and linked not in options and key not in link.settings().moved:
        cause = t("unsuited.columns", file=title(linked))
        st.warning(f"{cause} {t('unsuited.instead', sample=title(name))}", icon=":material/swap_horiz:")
    if name == UPLOAD:
        run.link[key] = UPLOAD  # even as the default, or the link would open on a sample
        if own is None:
            ask_for_table()
    elif is_expected:
        visit.current().lost = ""  # they have chosen to go on with a sample
    if loaded and own is not None and not suits:
        reason = "task" if own.task not in tasks else "classes" if two_classes and len(own.classes) > 2 else "columns"
        cause = t(f"unsuited.{own.task if reason == 'task' else reason}", file=loaded.name, target=own.target)
        if is_asked_for:
            st.warning(f"{cause} {t('unsuited.instead', sample=title(name))}", icon=":material/swap_horiz:")
        else:
            run.slots["data"].caption(cause)
    sample, noise = shelf.samples.get(name), 1.0
    if name == UPLOAD and own is not None:
        run.private = True
        problem = own
    elif shelf.samples[name].simulation:
        prefix = key.removesuffix("data")
        sizes = [size for size in SIZES if size <= (most_rows or SIZES[-1])]
        rows = controls.slider(f"{prefix}rows", sizes, rows, where=run.slots["last"])
        noise = controls.slider(f"{prefix}noise", evenly(0, 3, 0.1), 1.0, where=run.slots["last"])
        problem = cached(Sample.draw, shelf.samples[name], rows, noise, controls.seed(seed))
    else:
        problem = shelf.samples[name].problem
    naming.use(sample, problem)

    sentences, whole = [about(sample, problem)], problem
    if most_rows and (len(whole) > most_rows or name == UPLOAD or len(whole.terms) > MOST_TERMS):
        problem = cached(columns.cut_down, whole, most_rows, MOST_TERMS)
    if len(problem) < len(whole):
        sentences.append(t("sample.sampled", rows=len(problem), total=len(whole)))
    if len(problem.predictors) < len(whole.predictors):
        sentences.append(t("sample.narrowed", columns=len(problem.predictors), total=len(whole.predictors)))
    if sample and sample.words("credit", language()):
        run.slots["last"].caption(t("sample.credit", credit=escaped(sample.words("credit", language()))))
    page.describe_table(" ".join(sentences))
    return Data(name, problem, sample.simulation if sample else None, noise)


def about(sample: Sample | None, problem: Problem) -> str:
    if sample is None:
        return t("sample.upload.about", target=problem.target)
    sentences = [escaped(sample.words("about", language())) or t("sample.predicting", target=problem.target)]
    if problem.left_out and "left_out" not in sample.keys:
        sentences.append(t("sample.left_out", columns=list(problem.left_out)))
    if not sample.simulation:
        sentences += map(say, sample.table.doubts)
    return " ".join(sentences)


def table_name(name: str, tables: Mapping[str, Sample] = SAMPLES) -> str:
    """A table's title, in plain text."""
    if name != UPLOAD:
        return tables[name].words("title", language())
    loaded = upload.current()
    return plain("sample.upload", file=loaded.name) if loaded else plain("sample.upload.absent")


def title(name: str) -> Phrase:
    """The same for a sentence in Markdown."""
    loaded = upload.current()
    return t("sample.upload", file=loaded.name) if name == UPLOAD and loaded else as_prose(table_name(name))


def ask_for_table() -> NoReturn:
    """End the page, which was to show the visitor's own table, with the reason why it cannot."""
    if loaded := upload.current():
        reason = t("work.no_question", file=loaded.name)
    else:
        reason = t("work.lost.table" if visit.current().lost == "table" else "work.not_here")
    st.warning(f"{reason} {t('work.or_sample')}", icon=":material/info:")
    st.page_link(course.script("data"), label=f"**{t('work.to_data')}**", icon=":material/upload:")
    raise state.Done


def has_two_numbers(name: str) -> bool:
    """For `only`: the table can be drawn on a plane."""
    if sample := SAMPLES.get(name):
        return len(sample.drawn) > 1
    own = upload.problem()
    return own is not None and len(cached(columns.drawable, cached(columns.cut_down, own, MOST_ROWS, MOST_TERMS))) > 1


def choose_columns(data: Data, count: int, *, default: Sequence[str] = (), keys: Sequence[str] = ("x", "y")) -> Problem:
    """The problem on `count` number columns of the visitor's choice, and on the rows that have them.

    Where the table has fewer number columns, it comes back with those that there are. Keys other than
    `x` and `y` take their labels from `control.<key>`.
    """
    options = cached(columns.drawable, data.problem)
    if not options:
        page.stop(t("sample.no_numbers"))
    preferred = [*default, *(SAMPLES[data.name].drawn if data.name in SAMPLES else ()), *options]
    chosen: list[str] = []
    for key, axis in zip(keys[: min(count, len(options))], ("x", "y"), strict=False):
        left = [name for name in options if name not in chosen]
        label = t(f"control.{key}" if key != axis else "control.column" if count == 1 else f"control.column.{axis}")
        start = next(name for name in preferred if name in left)
        chosen.append(controls.choice(key, left, start, names=str, label=label) if len(options) > count else start)
    problem = cached(columns.complete_on, data.problem, chosen)
    if gaps := len(data.problem) - len(problem):
        state.run().slots["controls"].caption(t("sample.gaps", rows=gaps, columns=chosen))
    return problem
