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
from mlui.frame.samples import SAMPLES, UPLOAD, Listing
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


@dataclass(frozen=True)
class Requirements:
    """What a page asks of a table."""

    tasks: Sequence[Task]
    two_classes: bool
    only: Callable[[str], bool]

    def unmet(self, name: str, task: Task, classes: int) -> str:
        """Why a table does not suit, as the end of the text key `unsuited.<reason>`. Empty where it does."""
        if task not in self.tasks:
            return task
        if self.two_classes and classes > 2:
            return "classes"
        return "" if self.only(name) else "columns"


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
    listing = samples.listing()
    name = choose_table(key, default, listing, Requirements(tasks, two_classes, only), prefer_upload)
    sample = listing.samples.get(name)
    noise = 1.0
    if sample is None:
        whole = own_problem()
    elif sample.simulation:
        rows, noise = choose_size_and_noise(key.removesuffix("data"), rows, most_rows)
        whole = cached(Sample.draw, sample, rows, noise, controls.seed(seed))
    else:
        whole = sample.problem
    naming.use(sample, whole)

    problem = whole
    if most_rows and (len(whole) > most_rows or name == UPLOAD or len(whole.terms) > MOST_TERMS):
        problem = cached(columns.cut_down, whole, most_rows, MOST_TERMS)
    describe(sample, whole, problem)
    return Data(name, problem, sample.simulation if sample else None, noise)


def choose_table(key: str, default: str, listing: Listing, required: Requirements, prefer_upload: bool) -> str:
    """Draw the list of tables, and say why one that the visitor may have wanted is not in it."""
    run = state.run()
    loaded, own = upload.current(), upload.problem()
    linked = link.texts().get(key, "")
    options = [
        name for name, sample in listing.samples.items() if not required.unmet(name, sample.task, sample.classes)
    ]
    # Where the visitor expects their own table, it stays the choice even while there is none to answer from.
    is_expected = prefer_upload and (loaded is not None or visit.current().lost == "table")
    if own is None:
        unmet = ""
        offers_upload = is_expected or linked == UPLOAD
    else:
        unmet = required.unmet(UPLOAD, own.task, len(own.classes))
        offers_upload = not unmet
    if offers_upload:
        options.insert(0, UPLOAD)
    start = UPLOAD if is_expected and offers_upload else default
    names = {name: table_name(name, listing.samples) for name in options}
    name = controls.choice(key, options, start, names=names.__getitem__, where=run.slots["data"])

    report_mistakes(listing, linked, name)
    if linked in listing.samples and linked not in options and key not in link.settings().moved:
        warn_of_swap(t("unsuited.columns", file=title(linked)), name)
    if name == UPLOAD:
        run.link[key] = UPLOAD  # even as the default, or the link would open on a sample
    elif is_expected:
        visit.current().lost = ""  # they have chosen to go on with a sample
    if loaded and own is not None and unmet:
        cause = t(f"unsuited.{unmet}", file=loaded.name, target=own.target)
        if linked == UPLOAD:
            warn_of_swap(cause, name)
        else:
            run.slots["data"].caption(cause)
    return name


def report_mistakes(listing: Listing, linked: str, chosen: str) -> None:
    """Say which sample files cannot be read: on the page for the one in the link, and in the sidebar for others."""
    run = state.run()
    for broken, mistake in listing.mistakes.items():
        if broken == linked:
            st.warning(f"{t('sample.mistake', cause=mistake)} {t('unsuited.instead', sample=title(chosen))}")
        elif not run.about_tables:  # once, on a page with two choices
            run.slots["last"].warning(t("sample.mistake", cause=mistake))


def warn_of_swap(cause: str, chosen: str) -> None:
    st.warning(f"{cause} {t('unsuited.instead', sample=title(chosen))}", icon=":material/swap_horiz:")


def own_problem() -> Problem:
    """The visitor's table, which makes the rest of the run private. Without one, the page ends."""
    own = upload.problem()
    if own is None:
        ask_for_table()
    state.run().private = True
    return own


def choose_size_and_noise(prefix: str, rows: int, most_rows: int | None) -> tuple[int, float]:
    """A simulation's two sliders. The `prefix` goes before their URL keys."""
    where = state.run().slots["last"]
    sizes = [size for size in SIZES if size <= (most_rows or SIZES[-1])]
    size = controls.slider(f"{prefix}rows", sizes, rows, where=where)
    noise = controls.slider(f"{prefix}noise", evenly(0, 3, 0.1), 1.0, where=where)
    return size, noise


def describe(sample: Sample | None, whole: Problem, used: Problem) -> None:
    """Say what the table holds, how much of it is `used`, and whose it is."""
    sentences = [about(sample, whole)]
    if len(used) < len(whole):
        sentences.append(t("sample.sampled", rows=len(used), total=len(whole)))
    if len(used.predictors) < len(whole.predictors):
        sentences.append(t("sample.narrowed", columns=len(used.predictors), total=len(whole.predictors)))
    credit = sample.words("credit", language()) if sample else ""
    if credit:
        state.run().slots["last"].caption(t("sample.credit", credit=escaped(credit)))
    page.describe_table(" ".join(sentences))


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
        label = column_label(key, axis, count)
        start = next(name for name in preferred if name in left)
        chosen.append(controls.choice(key, left, start, names=str, label=label) if len(options) > count else start)
    problem = cached(columns.complete_on, data.problem, chosen)
    if gaps := len(data.problem) - len(problem):
        state.run().slots["controls"].caption(t("sample.gaps", rows=gaps, columns=chosen))
    return problem


def column_label(key: str, axis: str, count: int) -> str:
    if key != axis:
        return t(f"control.{key}")
    return t("control.column" if count == 1 else f"control.column.{axis}")
