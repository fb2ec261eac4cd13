"""The readable names of the tables that a page has chosen. `mlui.text` and `charts.draw` put them on screen."""

from mlcore.encoding import INTERCEPT, POOLED
from mlcore.problem import Problem
from mlcore.wording import Name, capitalised
from mlui import state
from mlui.frame.sample import Sample
from mlui.frame.sample_file import in_language
from mlui.server.cache import cached
from mlui.text import catalogue, event_key

Names = dict[str, Name | None]  # by the file's own word; None where that word is shown
MOST_NOISE = 200  # columns of `columns.with_noise`
MOST_COPIES = 9  # of a column, which the forest's lesson adds as `Income #2` and so on


def names_of(sample: Sample | None, problem: Problem, language: str) -> Names:
    """Every column, level, model term and event of a table. An upload has no `sample`, and keeps its words."""
    keys = sample.keys if sample else {}
    columns: Names = dict.fromkeys(problem.frame.columns)
    for column, entry in keys.get("columns", {}).items():
        words = in_language(entry.get("name", column), language)
        columns[column] = Name.of(words, capitalised(words), in_language(entry.get("unit", ""), language))

    levels: Names = dict.fromkeys(map(str, problem.classes))
    for known in problem.schema.levels.values():
        levels |= dict.fromkeys(known)
    levels |= {level: Name.of(in_language(words, language)) for level, words in keys.get("levels", {}).items()}

    events: Names = {}
    for label in map(str, problem.classes):
        event = keys.get("events", {}).get(label)
        events[event_key(problem.target, label)] = Name.of(in_language(event, language)) if event else None
    added = added_names(problem, columns, levels, language) if sample else {}
    return added | events | agreed(columns, levels)


def added_names(problem: Problem, columns: Names, levels: Names, language: str) -> Names:
    """What models and lessons add to a table: terms such as `origin_2`, copies of a column, and columns of noise."""
    own = {key: entry[language] for key, entry in catalogue("samples").items()}
    words = {f"noise_{count}": own["sample.noise"].format(number=count) for count in range(1, MOST_NOISE + 1)}
    words[INTERCEPT] = own["sample.intercept"]
    for column, known in problem.schema.levels.items():
        for level in (*known, POOLED):
            shown = own["sample.pooled"] if level == POOLED else levels[level]
            if columns[column] or shown:
                words[f"{column}_{level}"] = f"{columns[column] or column}: {shown or level}"
    for column, name in columns.items():
        if name:
            words |= {f"{column} #{copy}": f"{name} #{copy}" for copy in range(2, MOST_COPIES + 2)}
    for label in map(str, problem.classes):
        if levels[label]:
            words[f"≠ {label}"] = f"≠ {levels[label]}"  # the other classes, in `columns.one_against_rest`
    return {term: Name.of(name, capitalised(name)) for term, name in words.items()}


def agreed(first: Names, second: Names) -> Names:
    """Both sets of names. A word to which they give different meanings stays as its files have it."""
    disputed = [word for word in first.keys() & second.keys() if meaning(first[word]) != meaning(second[word])]
    return first | second | dict.fromkeys(disputed)


def meaning(name: Name | None) -> str | None:
    return name.heading if name else None


def use(sample: Sample | None, problem: Problem) -> None:
    """From here on, this run shows the table under its readable names."""
    run = state.run()
    named = sample.problem if sample else problem  # a simulation's names are the same at every size and seed
    run.names = agreed(run.names, cached(names_of, sample, named, run.language))
    run.named_tables += ((sample.name, sample.version) if sample else problem.digest,)
